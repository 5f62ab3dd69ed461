// One caller uses up its allowance and is told how long to wait. Another caller is not affected.
import type { Client } from "@modelcontextprotocol/client";
import { connectInProcess } from "#lib/in-process";
import { textOf } from "#lib/patterns/results";
import { buildServer } from "#lib/server/build-server";
import { createRateLimiter } from "#lib/patterns/rate-limit";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";

let requests = 0;
await using api = await startShopApi((_request, answer) => {
  requests++;
  return answer();
});

// Three calls at once, then one every 2 s, on a clock that this example moves.
let now = 0;
const rateLimiter = createRateLimiter({ burst: 3, perSecond: 0.5 }, () => now);
const services = { ...createServices(api.env), rateLimiter };

await using dayShift = await connectInProcess(() => buildServer(services, { id: "day" }));
await using nightShift = await connectInProcess(() => buildServer(services, { id: "night" }));

async function call(label: string, client: Client): Promise<void> {
  const result = await client.callTool({ name: "check_stock", arguments: { product: "wok" } });
  console.log(`${label}: ${result.isError ? textOf(result) : "answered"}`);
}

for (const n of [1, 2, 3, 4]) await call(`day shift, call ${n}`, dayShift);
await call("night shift, call 1", nightShift);

now += 2_000;
await call("day shift, 2 s later", dayShift);
console.log(`API requests: ${requests}`);
