import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { closing } from "#lib/patterns/closing";

/** Connects a v1 client to a v1 server. Closing the client closes both ends. */
export async function connectV1(server: McpServer): Promise<Client & AsyncDisposable> {
  const [near, far] = InMemoryTransport.createLinkedPair();
  // The server goes first, because the client waits for its answer to `initialize`.
  await server.connect(far);
  const client = new Client({ name: "flow-test", version: "0.1.0" });
  await client.connect(near);
  return closing(client);
}
