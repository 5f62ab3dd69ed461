// A recount that reports progress every 20 s still times out after 60 s. Resetting the timeout
// lets it finish, and a cap bounds it again. The clock is simulated, so nothing really waits.
import { EventEmitter, once } from "node:events";
import { mock } from "node:test";
import type { RequestOptions } from "@modelcontextprotocol/client";
import { McpServer } from "@modelcontextprotocol/server";
import { connectInProcess } from "#lib/in-process";
import { registerRecountStock } from "#lib/server/tools/recount-stock";
import { createShopApi } from "#lib/shop/api";
import { ShopClient } from "#lib/shop/client";
import { messageOf } from "#lib/patterns/text";

mock.timers.enable({ apis: ["setTimeout", "Date"] });
const api = createShopApi("key");

async function recountWith(options: RequestOptions): Promise<void> {
  const events = new EventEmitter();
  let heard: Promise<unknown> = Promise.resolve();
  let toolSignal: AbortSignal | undefined;

  // Each shelf moves the clock by 20 s, once the client has heard of the shelf before.
  const slowShop = new ShopClient(async ({ path, signal }) => {
    toolSignal = signal;
    await heard;
    heard = once(events, "progress");
    mock.timers.tick(20_000);
    return (await api.request(path, { headers: { "X-API-Key": "key" } })).json();
  });
  await using client = await connectInProcess(() => {
    const server = new McpServer({ name: "shop-stock", version: "0.1.0" });
    registerRecountStock(server, slowShop);
    return server;
  });

  const started = Date.now();
  let shelves = 0;
  function onprogress(): void {
    shelves++;
    events.emit("progress");
  }
  const outcome = await client
    .callTool({ name: "recount_stock" }, { ...options, onprogress })
    .then(() => undefined, messageOf);

  console.log(`  after ${(Date.now() - started) / 1000} s: ${outcome ?? "finished"}`);
  console.log(`  shelves heard of: ${shelves}`);
  if (outcome) console.log(`  the tool was told to stop: ${toolSignal?.aborted}`);
}

console.log("The default timeout");
await recountWith({});

console.log("Reset by progress");
await recountWith({ resetTimeoutOnProgress: true });

console.log("Reset, and capped at 90 s by maxTotalTimeout");
await recountWith({ resetTimeoutOnProgress: true, maxTotalTimeout: 90_000 });

console.log("Reset, and capped at 120 s by a signal");
const cap = new AbortController();
setTimeout(() => cap.abort("The recount took too long"), 120_000);
await recountWith({ resetTimeoutOnProgress: true, signal: cap.signal });
