// A tool has one argument copied into a header. A router picks a server by it, and reads no body.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";

const Input = z.object({
  // The client must send this argument's value in the header Mcp-Param-Warehouse too.
  warehouse: z.enum(["north", "south"]).meta({ "x-mcp-header": "Warehouse" }),
});

function buildServer(site: string, pots: number): McpServer {
  const server = new McpServer({ name: "stock", version: "0.1.0" });
  server.registerTool(
    "count_pots",
    { description: "Count the pots in one warehouse.", inputSchema: Input },
    ({ warehouse }) => {
      // A 2025 client sends no such header, so its call can reach the wrong site.
      const text = warehouse === site ? `${pots} pots` : `This server has only ${site}.`;
      return { content: [{ type: "text", text }], isError: warehouse !== site };
    },
  );
  return server;
}

const north = createMcpHandler(() => buildServer("north", 12));
const south = createMcpHandler(() => buildServer("south", 40));

function route(request: Request): Promise<Response> {
  const warehouse = request.headers.get("Mcp-Param-Warehouse");
  if (warehouse) console.log(`router: Mcp-Param-Warehouse is ${warehouse}`);
  // Either server can answer a request that has no such header, such as tools/list.
  return (warehouse === "south" ? south : north).fetch(request);
}

let lastRequest = new Request("http://127.0.0.1/mcp");
const transport = new StreamableHTTPClientTransport(new URL(lastRequest.url), {
  fetch: (url, init) => {
    lastRequest = new Request(url, init);
    return route(lastRequest.clone());
  },
});
const client = new Client(
  { name: "my-host", version: "0.1.0" },
  { versionNegotiation: { mode: "auto" } },
);
await client.connect(transport);

// The list tells the client which arguments to copy.
await client.listTools();
for (const warehouse of ["north", "south"]) {
  const result = await client.callTool({ name: "count_pots", arguments: { warehouse } });
  console.log(`  ${JSON.stringify(result.content)}`);
}
await client.close();

// The last call once more, with a header that disagrees with its body.
lastRequest.headers.set("Mcp-Param-Warehouse", "north");
const refused = await route(lastRequest);
const { error } = z.object({ error: z.object({ code: z.number() }) }).parse(await refused.json());
console.log(`  ${refused.status}, error ${error.code}`);
