// A whole MCP server with one tool, and a client that launches it and calls the tool.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const orders = new Map([
  ["O-1873", "delivered"],
  ["O-2476", "shipped"],
]);

function buildServer(): McpServer {
  const server = new McpServer({ name: "orders", version: "0.1.0" });
  server.registerTool(
    "get_order_status",
    {
      description: "Look up the status of one order by its id, such as O-1873.",
      inputSchema: z.object({ order_id: z.string() }),
    },
    ({ order_id }) => {
      const status = orders.get(order_id);
      if (status) return { content: [{ type: "text", text: status }] };
      return { content: [{ type: "text", text: `There is no order ${order_id}.` }], isError: true };
    },
  );
  return server;
}

async function runClient(): Promise<void> {
  const client = new Client(
    { name: "my-host", version: "0.1.0" },
    // Without this, the client never asks for revision 2026-07-28.
    { versionNegotiation: { mode: "auto" } },
  );
  // The server is this same file, started in the same way, with --serve.
  const args = [...process.execArgv, import.meta.filename, "--serve"];
  await client.connect(new StdioClientTransport({ command: process.execPath, args }));
  console.log(`revision: ${client.getNegotiatedProtocolVersion()}`);

  const { tools } = await client.listTools();
  console.log(`tools: ${tools.map((tool) => tool.name).join(", ")}`);

  for (const order_id of ["O-2476", "O-7144"]) {
    const result = await client.callTool({ name: "get_order_status", arguments: { order_id } });
    console.log(`${result.isError ? "failed" : "found"}: ${JSON.stringify(result.content)}`);
  }
  await client.close();
}

if (process.argv.includes("--serve")) serveStdio(buildServer);
else await runClient();
