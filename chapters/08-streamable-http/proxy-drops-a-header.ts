// A proxy drops the Mcp-Method header, and the server refuses the request. One client falls back
// to an older revision without a word, and another fails.
import { type ClientOptions, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { z } from "zod";
import { connect } from "#lib/connect";
import { serveOnLoopback } from "#lib/loopback";
import { createHttpApp } from "#lib/server/http";
import { listen } from "#lib/patterns/listen";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";
import { messageOf } from "#lib/patterns/text";
import { forward } from "./servers/forward.ts";

const Refusal = z.object({ error: z.object({ code: z.number(), message: z.string() }) });

await using api = await startShopApi();
await using server = await listen(createHttpApp(createServices(api.env)));

async function callThroughProxy(dropped: string[], options?: ClientOptions): Promise<void> {
  await using proxy = await serveOnLoopback({
    async fetch(request) {
      for (const name of dropped) request.headers.delete(name);
      const response = await forward(request, server.url);
      if (!response.ok && request.method === "POST") {
        const { error } = Refusal.parse(await response.clone().json());
        console.log(`  server: ${response.status}, ${error.code} ${error.message}`);
      }
      return response;
    },
  });

  try {
    const transport = new StreamableHTTPClientTransport(new URL(proxy.url));
    await using client = await connect(transport, options);
    console.log(`  revision: ${client.getNegotiatedProtocolVersion()}`);
    const result = await client.callTool({
      name: "check_stock",
      arguments: { product: "casserole" },
    });
    console.log(`  call: ${result.isError ? "failed" : "answered"}`);
  } catch (error) {
    console.log(`  thrown: ${messageOf(error)}`);
  }
}

console.log("Every header is passed on");
await callThroughProxy([]);

console.log("\nMcp-Method is dropped");
await callThroughProxy(["Mcp-Method"]);

console.log("\nMcp-Method is dropped, and the client insists on 2026-07-28");
await callThroughProxy(["Mcp-Method"], { versionNegotiation: { mode: { pin: "2026-07-28" } } });
