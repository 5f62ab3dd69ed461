// Forty completions wait on a slow API, and the host cancels them all. Unless the callback passes
// the request's signal on, every one still reaches the API.
import { EventEmitter, once } from "node:events";
import { completable, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { connectInProcess } from "#lib/in-process";
import { carryCompletionSignal, completionSignal } from "#lib/patterns/completion-signal";
import { startShopApi } from "#lib/shop/api";
import { ShopClient } from "#lib/shop/client";
import { connectToShop } from "#lib/shop/connection";

const COMPLETIONS = 40;
const SLOTS = 4;

async function cancelAll({ carrySignal }: { carrySignal: boolean }): Promise<void> {
  // The API answers nothing until the host has cancelled.
  const events = new EventEmitter();
  const cancelled = once(events, "cancelled");
  const waiting = Promise.all([once(events, "slots full"), once(events, "all asked")]);
  let requests = 0;
  await using api = await startShopApi(async (_request, answer) => {
    if (++requests === SLOTS) events.emit("slots full");
    await cancelled;
    return answer();
  });
  const shop = new ShopClient(connectToShop({ ...api, slots: SLOTS, timeoutMs: 60_000 }));

  const searches: Promise<unknown>[] = [];
  const order_id = completable(z.string(), async (typed) => {
    const search = shop.searchOrders({ id_prefix: typed }, completionSignal());
    searches.push(search);
    if (searches.length === COMPLETIONS) events.emit("all asked");
    return (await search).orders.map((order) => order.order_id);
  });
  await using client = await connectInProcess(() => {
    const server = new McpServer({ name: "shop-replies", version: "0.1.0" });
    if (carrySignal) carryCompletionSignal(server);
    const argsSchema = z.object({ order_id });
    server.registerPrompt("draft_reply", { argsSchema }, () => ({ messages: [] }));
    return server;
  });

  const keystrokes = Array.from({ length: COMPLETIONS }, () => new AbortController());
  const ref = { type: "ref/prompt", name: "draft_reply" } as const;
  const asked = keystrokes.map(({ signal }) =>
    client.complete({ ref, argument: { name: "order_id", value: "O-24" } }, { signal }),
  );
  await waiting;
  for (const keystroke of keystrokes) keystroke.abort();
  const outcomes = await Promise.allSettled(asked);
  events.emit("cancelled");
  await Promise.allSettled(searches);

  console.log(`  cancelled: ${outcomes.filter(({ status }) => status === "rejected").length}`);
  console.log(`  API requests: ${requests}`);
}

console.log("Without the signal");
await cancelAll({ carrySignal: false });

console.log("\nWith it");
await cancelAll({ carrySignal: true });
