// One caller uses up its allowance and is told how long to wait. Another caller is not affected.
import type { Client } from "@modelcontextprotocol/client";
import { McpServer } from "@modelcontextprotocol/server";
import { connectInProcess } from "#lib/in-process";
import { textOf } from "#lib/patterns/results";
import { createRateLimiter, limitRate } from "#lib/patterns/rate-limit";
import { registerCheckStock } from "#lib/server/tools/check-stock";
import { startShopApi } from "#lib/shop/api";
import { ShopClient } from "#lib/shop/client";
import { connectToShop } from "#lib/shop/connection";

let requests = 0;
await using api = await startShopApi((_request, answer) => {
  requests++;
  return answer();
});
const shop = new ShopClient(connectToShop(api));

// Three calls at once, then one every 2 s, on a clock that this example moves.
let now = 0;
const rateLimiter = createRateLimiter({ burst: 3, perSecond: 0.5 }, () => now);

function buildServer(caller: string): McpServer {
  const server = new McpServer({ name: "shop-stock", version: "0.1.0" });
  limitRate(server, () => rateLimiter(caller));
  registerCheckStock(server, shop);
  return server;
}

await using dayShift = await connectInProcess(() => buildServer("day"));
await using nightShift = await connectInProcess(() => buildServer("night"));

async function call(label: string, client: Client): Promise<void> {
  const result = await client.callTool({ name: "check_stock", arguments: { product: "wok" } });
  console.log(`${label}: ${result.isError ? textOf(result) : "answered"}`);
}

for (const n of [1, 2, 3, 4]) await call(`day shift, call ${n}`, dayShift);
await call("night shift, call 1", nightShift);

now += 2_000;
await call("day shift, 2 s later", dayShift);
console.log(`API requests: ${requests}`);
