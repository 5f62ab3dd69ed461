// Serves one tool over Streamable HTTP, calls it, and prints the request and the response.
import { once } from "node:events";
import { serve } from "@hono/node-server";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { createMcpHonoApp } from "@modelcontextprotocol/hono";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";

const orders = new Map([
  ["O-1873", "delivered"],
  ["O-2476", "shipped"],
]);

function buildServer(): McpServer {
  const server = new McpServer({ name: "orders", version: "0.1.0" });
  server.registerTool(
    "get_order_status",
    { description: "Look up an order's status.", inputSchema: z.object({ order_id: z.string() }) },
    ({ order_id }) => {
      const status = orders.get(order_id);
      return { content: [{ type: "text", text: status ?? "No such order." }], isError: !status };
    },
  );
  return server;
}

// The handler speaks MCP, and builds a server for each request. The app checks Host and Origin.
const handler = createMcpHandler(buildServer, { onerror: console.error });
const app = createMcpHonoApp().all("/mcp", (c) => handler.fetch(c.req.raw));

// Without a hostname, other machines could connect. Port 0 picks a free port.
const listener = serve({ fetch: app.fetch, hostname: "127.0.0.1", port: 0 });
await once(listener, "listening");
const { port } = z.object({ port: z.number() }).parse(listener.address());

async function fetchAndPrint(url: string | URL, init?: RequestInit): Promise<Response> {
  const request = new Request(url, init);
  const response = await fetch(url, init);
  if (request.headers.get("Mcp-Method") === "tools/call") {
    console.log(`${request.method} ${new URL(url).pathname}`);
    for (const [name, value] of request.headers) console.log(`${name}: ${value}`);
    console.log(JSON.stringify(await request.json(), null, 2));
    console.log(`\n${response.status} ${response.headers.get("Content-Type")}`);
    console.log(JSON.stringify(await response.clone().json(), null, 2));
  }
  return response;
}

const client = new Client(
  { name: "my-host", version: "0.1.0" },
  { versionNegotiation: { mode: "auto" } },
);
const url = new URL(`http://127.0.0.1:${port}/mcp`);
await client.connect(new StreamableHTTPClientTransport(url, { fetch: fetchAndPrint }));
await client.callTool({ name: "get_order_status", arguments: { order_id: "O-2476" } });

await client.close();
listener.close();
