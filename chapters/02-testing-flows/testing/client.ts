// The two helpers that a flow test needs.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { createMcpHandler, type McpServerFactory } from "@modelcontextprotocol/server";
import { closing } from "#lib/patterns/closing";

/** Connects a real client to your server's HTTP handler. No socket is opened. */
export async function connectTo(factory: McpServerFactory): Promise<Client & AsyncDisposable> {
  const handler = createMcpHandler(factory);
  const transport = new StreamableHTTPClientTransport(new URL("http://127.0.0.1/mcp"), {
    fetch: (url, init) => handler.fetch(new Request(url, init)),
  });
  const client = new Client(
    { name: "flow-test", version: "0.1.0" },
    // With "auto", a server that had lost this revision would fall back, and pass.
    { versionNegotiation: { mode: { pin: "2026-07-28" } } },
  );
  await client.connect(transport);
  return closing(client);
}

/** A step that must work. It returns the structured result, or throws in the tool's own words. */
export async function step(
  client: Client,
  name: string,
  args: Record<string, unknown> = {},
): Promise<unknown> {
  const result = await client.callTool({ name, arguments: args });
  if (result.isError) throw new Error(`${name} failed: ${JSON.stringify(result.content)}`);
  return result.structuredContent;
}
