// Calls one tool twice with plain fetch. The reply is JSON, or an event stream when the request
// asks for progress.
import { createHttpApp } from "#lib/server/http";
import { listen } from "#lib/patterns/listen";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";
import { shorten } from "#lib/patterns/text";

await using api = await startShopApi();
await using server = await listen(createHttpApp(createServices(api.env)));

function recount(meta: { progressToken?: string }): Promise<Response> {
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
    ...meta,
  };
  const params = { name: "recount_stock", arguments: {}, _meta };
  return fetch(server.url, {
    method: "POST",
    headers: {
      Accept: "application/json, text/event-stream",
      "Content-Type": "application/json",
      "MCP-Protocol-Version": "2026-07-28",
      "Mcp-Method": "tools/call",
      "Mcp-Name": params.name,
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }),
  });
}

async function print(response: Response): Promise<void> {
  for (const name of ["content-type", "x-accel-buffering"]) {
    console.log(`${name}: ${response.headers.get(name) ?? "(none)"}`);
  }
  // A blank line ends an event. A part that starts with a colon only keeps the connection alive.
  const parts = (await response.text()).split("\n\n").filter((part) => /^[^:]/.test(part));
  console.log(`messages: ${parts.length}`);
  for (const part of parts.slice(-2)) console.log(`\n${shorten(part, 110)}`);
}

console.log("Without a progress token");
await print(await recount({}));

console.log("\nWith a progress token (the last two messages)");
await print(await recount({ progressToken: "recount" }));

console.log(`\nGET /mcp: ${(await fetch(server.url)).status}`);
