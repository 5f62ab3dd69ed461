// Protects the shop's API from a burst of calls, and the caller from an API that never answers.
import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { connectInProcess } from "#lib/in-process";
import { textOf } from "#lib/patterns/results";
import { buildServer } from "#lib/server/build-server";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";

const CALLS = 20;
const lookUp = { name: "get_order_status", arguments: { order_id: "O-2476" } };

async function burst(slots: number): Promise<void> {
  // A slow API. Its first answer waits for the slots to fill, however busy this machine is.
  const api = new EventEmitter();
  const full = once(api, "full");
  let [open, peak] = [0, 0];
  await using shop = await startShopApi(async (_request, answer) => {
    peak = Math.max(peak, ++open);
    if (open === slots) api.emit("full");
    await full;
    await sleep(20);
    return answer().finally(() => open--);
  });
  const services = createServices({ ...shop.env, SHOP_API_SLOTS: String(slots) });
  await using client = await connectInProcess(() => buildServer(services));

  const results = await Promise.all(Array.from({ length: CALLS }, () => client.callTool(lookUp)));
  console.log(`${CALLS} calls at once, with ${slots} slots`);
  console.log(`  most requests open at the API: ${peak}`);
  console.log(`  answered: ${results.filter((result) => !result.isError).length}`);
}

await burst(20);
await burst(4);

await using silent = await startShopApi(() => new Promise<Response>(() => {}));
const services = createServices({ ...silent.env, SHOP_API_TIMEOUT_MS: "50" });
await using client = await connectInProcess(() => buildServer(services));

console.log("\nAn API that never answers");
console.log(`  ${textOf(await client.callTool(lookUp))}`);
