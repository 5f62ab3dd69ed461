// One server answers a client of the old package at 2025-11-25, and one of the new at 2026-07-28.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Client as V1Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as V1Transport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";

const orders = new Map([
  ["O-1873", "delivered"],
  ["O-2476", "shipped"],
]);

// The handler builds a server for each request, and says which kind of client sent it.
const handler = createMcpHandler(({ era }) => {
  const server = new McpServer({ name: "orders", version: "0.1.0" });
  server.registerTool(
    "get_order_status",
    { description: "Look up an order's status.", inputSchema: z.object({ order_id: z.string() }) },
    ({ order_id }) => {
      console.log(`  the server sees: a ${era} request`);
      const status = orders.get(order_id);
      return { content: [{ type: "text", text: status ?? "No such order." }], isError: !status };
    },
  );
  return server;
});

// Both clients send their requests straight to that handler, with no socket.
const url = new URL("http://127.0.0.1/mcp");
const inProcess = {
  fetch: (to: string | URL, init?: RequestInit) => handler.fetch(new Request(to, init)),
};
const about = { name: "my-host", version: "0.1.0" };
const lookUp = { name: "get_order_status", arguments: { order_id: "O-2476" } };

const v1 = new V1Client(about);
const v1Transport = new V1Transport(url, inProcess);
await v1.connect(v1Transport);
console.log(`v1 client, at ${v1Transport.protocolVersion}`);
console.log(`  result: ${JSON.stringify((await v1.callTool(lookUp)).content)}`);
await v1.close();

const v2 = new Client(about, { versionNegotiation: { mode: "auto" } });
await v2.connect(new StreamableHTTPClientTransport(url, inProcess));
console.log(`v2 client, at ${v2.getNegotiatedProtocolVersion()}`);
console.log(`  result: ${JSON.stringify((await v2.callTool(lookUp)).content)}`);
await v2.close();
