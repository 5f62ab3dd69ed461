// Asks for each of three things ten times, and counts the requests that reach the server.
import { createMcpHandler } from "@modelcontextprotocol/server";
import { connect } from "#lib/connect";
import { transportTo } from "#lib/in-process";
import { buildServer } from "#lib/server/build-server";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";

await using api = await startShopApi();
const services = createServices(api.env);
const handler = createMcpHandler(() => buildServer(services));

let requests = 0;
function countAndServe(request: Request): Promise<Response> {
  requests++;
  return handler.fetch(request);
}
await using client = await connect(transportTo({ fetch: countAndServe }));

async function tenTimes(label: string, ask: () => Promise<Record<string, unknown>>): Promise<void> {
  requests = 0;
  const { ttlMs, cacheScope } = await ask();
  for (let again = 0; again < 9; again++) await ask();
  console.log(`${label} ${JSON.stringify({ ttlMs, cacheScope })}\n  requests: ${requests}`);
}

await tenTimes("tools/list", () => client.listTools());
await tenTimes("a policy", () => client.readResource({ uri: "shop://policies/returns" }));
await tenTimes("an order", () => client.readResource({ uri: "shop://orders/O-2476" }));
await tenTimes("tools/list, refreshed", () =>
  client.listTools(undefined, { cacheMode: "refresh" }),
);
