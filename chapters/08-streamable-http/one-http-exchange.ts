// Serves the finished server over HTTP, calls one tool, and prints the request and the response.
import { type FetchLike, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { connect } from "#lib/connect";
import { createHttpApp } from "#lib/server/http";
import { listen } from "#lib/patterns/listen";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";
import { printJson } from "#lib/wire/print-json";

async function print(firstLine: string, message: Request | Response): Promise<void> {
  console.log(`\n${firstLine}`);
  for (const [name, value] of message.headers) {
    if (name !== "date") console.log(`${name}: ${value}`);
  }
  const body: unknown = await message.clone().json();
  console.log(`\n${printJson(body, { depth: 4, stringLength: 40, width: 96 })}`);
}

const printingFetch: FetchLike = async (url, init) => {
  const request = new Request(url, init);
  const response = await fetch(url, init);
  if (request.headers.get("Mcp-Method") === "tools/call") {
    await print(`${request.method} ${new URL(url).pathname}`, request);
    await print(`${response.status} ${response.statusText}`, response);
  }
  return response;
};

await using api = await startShopApi();
await using server = await listen(createHttpApp(createServices(api.env)));

const transport = new StreamableHTTPClientTransport(new URL(server.url), { fetch: printingFetch });
await using client = await connect(transport);
console.log(`revision: ${client.getNegotiatedProtocolVersion()}`);

await client.callTool({ name: "quote_refund", arguments: { order_id: "O-2476" } });
