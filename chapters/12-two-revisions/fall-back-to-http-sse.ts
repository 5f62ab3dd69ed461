// A client tries Streamable HTTP, and falls back to the deprecated HTTP+SSE transport. A client that
// knows only HTTP+SSE cannot reach the ported server.
import {
  type Client,
  SdkHttpError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { SSEClientTransport as V1SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { closing } from "#lib/patterns/closing";
import { connect } from "#lib/connect";
import { serveOnLoopback } from "#lib/loopback";
import { buildServerV1 } from "#lib/peers/order-status/server-v1";
import { buildServerV2 } from "#lib/peers/order-status/server-v2";
import { messageOf } from "#lib/patterns/text";
import { connectV1 } from "./clients/v1.ts";
import { serveHttpSse } from "./servers/http-sse.ts";

async function connectToEither(url: URL): Promise<Client & AsyncDisposable> {
  try {
    return await connect(new StreamableHTTPClientTransport(url));
  } catch (error) {
    // A 401 or a 500 is no sign of an old server, and a fallback would hide it.
    // The specification also rules one out when the body is a 2026 error, which is not checked here.
    if (!(error instanceof SdkHttpError && [400, 404, 405].includes(error.status))) throw error;
    console.log(`  Streamable HTTP: refused with ${error.status}`);
    return connect(new SSEClientTransport(url), { versionNegotiation: { mode: "legacy" } });
  }
}

await using old = await serveHttpSse(buildServerV1);
await using ported = await serveOnLoopback(createMcpHandler(() => buildServerV2()));

for (const [name, url] of Object.entries({ old: `${old.url}/sse`, ported: `${ported.url}/mcp` })) {
  console.log(`A v2 client and the ${name} server`);
  await using client = await connectToEither(new URL(url));
  console.log(`  transport: ${client.transport?.constructor.name}`);
  console.log(`  revision: ${client.getNegotiatedProtocolVersion()}`);
  console.log(`  tools: ${(await client.listTools()).tools.map((tool) => tool.name).join(", ")}`);
}

console.log("An HTTP+SSE client and the ported server");
await using transport = closing(new V1SSEClientTransport(new URL(`${ported.url}/mcp`)));
console.log(`  connect: ${await connectV1(transport).then(() => "connected", messageOf)}`);
