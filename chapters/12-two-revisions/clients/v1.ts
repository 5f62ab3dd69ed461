// The client of @modelcontextprotocol/sdk, as trace-a-2025-call spells it out.
import { Client, type ClientOptions } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { CallToolResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { closing } from "#lib/patterns/closing";
import type { App } from "#lib/loopback";
import { textOf } from "#lib/patterns/results";

export async function connectV1(
  transport: Transport,
  options?: ClientOptions,
): Promise<Client & AsyncDisposable> {
  const client = new Client({ name: "shop-host", version: "0.1.0" }, options);
  await client.connect(transport);
  return closing(client);
}

/** A v1 transport whose requests go straight to `app.fetch`. No socket is opened. */
export function v1TransportTo(app: App): StreamableHTTPClientTransport {
  return new StreamableHTTPClientTransport(new URL("http://127.0.0.1/mcp"), {
    fetch: async (url, init) => app.fetch(new Request(url, init)),
  });
}

/** A tool's result, from either SDK's client, in one line. */
export function outcomeOf(answer: unknown): string {
  const result = CallToolResultSchema.parse(answer);
  return `${result.isError ? "isError: " : ""}${textOf(result)}`;
}
