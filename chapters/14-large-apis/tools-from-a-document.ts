// Makes a tool of each chosen operation in an OpenAPI document, and calls one.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { createMcpHandler, fromJsonSchema, McpServer } from "@modelcontextprotocol/server";

const id = { name: "id", in: "path", schema: { type: "string", pattern: "^O-\\d{4}$" } } as const;
const paths = {
  "/orders/{id}": { get: { operationId: "getOrder", summary: "Get an order", parameters: [id] } },
  "/cards/{id}": { get: { operationId: "getCard", summary: "Get its card", parameters: [id] } },
};
const CHOSEN = ["getOrder"];

// This stands for the API, which a real server reaches with fetch.
const api = new Map([
  ["/orders/O-2476", { status: "shipped" }],
  ["/orders/O-1873", { status: "delivered" }],
]);

function buildServer(): McpServer {
  const server = new McpServer({ name: "orders", version: "0.1.0" });
  for (const [template, { get }] of Object.entries(paths)) {
    if (!CHOSEN.includes(get.operationId)) continue;

    // A parameter's schema is JSON Schema already, and the SDK takes that as it takes zod.
    const inputSchema = fromJsonSchema<Record<string, string>>({
      type: "object",
      properties: Object.fromEntries(get.parameters.map(({ name, schema }) => [name, schema])),
      required: get.parameters.map(({ name }) => name),
    });
    server.registerTool(get.operationId, { description: get.summary, inputSchema }, (args) => {
      const path = template.replace(/\{(\w+)\}/g, (_all, name: string) =>
        encodeURIComponent(args[name] ?? ""),
      );
      const text = `GET ${path}: ${JSON.stringify(api.get(path) ?? "not found")}`;
      return { content: [{ type: "text", text }], isError: !api.has(path) };
    });
  }
  return server;
}

// The client's requests go straight to the handler. No socket is opened.
const handler = createMcpHandler(buildServer);
const client = new Client(
  { name: "my-host", version: "0.1.0" },
  { versionNegotiation: { mode: "auto" } },
);
await client.connect(
  new StreamableHTTPClientTransport(new URL("http://127.0.0.1/mcp"), {
    fetch: (url, init) => handler.fetch(new Request(url, init)),
  }),
);

for (const tool of (await client.listTools()).tools) {
  console.log(`${tool.name}: ${JSON.stringify(tool.inputSchema.properties)}`);
}
for (const value of ["O-2476", ".."]) {
  const { content } = await client.callTool({ name: "getOrder", arguments: { id: value } });
  for (const block of content)
    if (block.type === "text") console.log(`${value} gives ${block.text}`);
}
await client.close();
