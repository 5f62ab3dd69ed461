import { expect, test } from "vitest";
import { connectTestClient } from "#lib/patterns/test-client";
import { buildServer } from "./servers/cart-server.ts";
import { newStore } from "./servers/store.ts";
import { loggedCalls } from "./testing/logged-calls.ts";
import { replay } from "./testing/replay.ts";

test("a logged gift order still gets the same answers", async () => {
  const store = newStore();
  await using client = await connectTestClient(() => buildServer(store));

  const calls = loggedCalls(new URL("logs/gift-order.jsonl", import.meta.url));
  expect(await replay(client, calls)).toEqual([]);
});
