// Replays a relay's log as a regression test, and catches a changed price. A log whose arguments
// were redacted is refused.
import { connectTestClient } from "#lib/patterns/test-client";
import { messageOf } from "#lib/patterns/text";
import { buildServer } from "./servers/cart-server.ts";
import { counting, newStore, type Store } from "./servers/store.ts";
import { loggedCalls } from "./testing/logged-calls.ts";
import { replay } from "./testing/replay.ts";

const calls = loggedCalls(new URL("logs/gift-order.jsonl", import.meta.url));
for (const { label, call } of calls) console.log(`${label}: ${JSON.stringify(call.params)}`);

async function replayOn(title: string, store: Store): Promise<void> {
  await using client = await connectTestClient(() => buildServer(store));
  const changes = await replay(client, calls);
  console.log(`\n${title}\n  changes: ${changes.length}`);
  for (const change of changes) console.log(`  ${change}`);
}

await replayOn("The same server, making other ids", newStore(counting()));

const mistyped = newStore(counting());
mistyped.prices.set("gift-tag", 510);
await replayOn("A server with a mistyped price", mistyped);

try {
  loggedCalls(new URL("logs/gate-password.jsonl", import.meta.url));
} catch (error) {
  console.log(`\nA log of a note that held a password\n  ${messageOf(error)}`);
}
