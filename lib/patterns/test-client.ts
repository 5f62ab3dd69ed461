// Connects a real client to your server in one process. Every message is still real HTTP and JSON.
import {
  Client,
  type ClientOptions,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { createMcpHandler, type McpServerFactory } from "@modelcontextprotocol/server";
import { closing } from "./closing.ts";

/** A transport whose requests go straight to `app.fetch`. No socket is opened. */
export function transportTo(app: {
  fetch(request: Request): Response | Promise<Response>;
}): StreamableHTTPClientTransport {
  return new StreamableHTTPClientTransport(new URL("http://127.0.0.1/mcp"), {
    fetch: async (url, init) => app.fetch(new Request(url, init)),
  });
}

/**
 * To answer a confirmation, pass `{ capabilities: { elicitation: { form: {} } } }`, and give the
 * client a handler for "elicitation/create".
 */
export async function connectTestClient(
  factory: McpServerFactory,
  options: ClientOptions = {},
): Promise<Client & AsyncDisposable> {
  const client = new Client(
    { name: "flow-test", version: "0.1.0" },
    // With "auto", a server that had lost this revision would fall back, and pass.
    { versionNegotiation: { mode: { pin: "2026-07-28" } }, ...options },
  );
  await client.connect(transportTo(createMcpHandler(factory)));
  return closing(client);
}
