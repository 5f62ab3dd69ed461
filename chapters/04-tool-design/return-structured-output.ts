// A tool declares the shape of its result, and returns fields that a program can read.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";

const products = [
  { name: "Enamelled casserole", in_stock: 5, cost_price: "31.20" },
  { name: "Paring knife", in_stock: 50, cost_price: "6.10" },
];

const Stock = z.object({ name: z.string(), in_stock: z.number() });

function buildServer(): McpServer {
  const server = new McpServer({ name: "stock", version: "0.1.0" });
  server.registerTool(
    "check_stock",
    {
      description: "Find a product by name. Use it when a customer asks whether we have one.",
      inputSchema: z.strictObject({ product: z.string().min(2).max(100) }),
      outputSchema: Stock,
      annotations: { readOnlyHint: true },
    },
    ({ product }) => {
      const found = products.find(({ name }) => name.toLowerCase().includes(product.toLowerCase()));
      // Parsing keeps only the declared fields, so the cost price stays here.
      if (found) return { structuredContent: Stock.parse(found) };
      const text = "No product has that name. Try only the noun.";
      return { content: [{ type: "text", text }], isError: true };
    },
  );
  return server;
}

// The transport hands each HTTP request straight to the handler, so no socket is opened.
const handler = createMcpHandler(buildServer);
const transport = new StreamableHTTPClientTransport(new URL("http://127.0.0.1/mcp"), {
  fetch: (url, init) => handler.fetch(new Request(url, init)),
});
const client = new Client(
  { name: "my-host", version: "0.1.0" },
  { versionNegotiation: { mode: "auto" } },
);
await client.connect(transport);

const { tools } = await client.listTools();
console.log(`declared: ${JSON.stringify(tools[0]?.outputSchema?.properties)}`);

for (const product of ["casserole", "wok"]) {
  const result = await client.callTool({ name: "check_stock", arguments: { product } });
  console.log(`\n${product}${result.isError ? " (isError)" : ""}`);
  console.log(`  structuredContent: ${JSON.stringify(result.structuredContent)}`);
  console.log(`  content: ${JSON.stringify(result.content)}`);
}
await client.close();
