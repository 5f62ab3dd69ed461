import { expect, test } from "vitest";
import { limitRequests } from "./limit-requests.ts";

const call = (text = "") => ({ id: 1, method: "tools/call", params: { text } });

/** Every request that gets through stays open, until its body is cancelled. */
function serve(limits) {
  const headers = { "Content-Type": "text/event-stream" };
  const inner = { fetch: async () => new Response(new ReadableStream(), { headers }) };
  const handler = limitRequests(inner, (authInfo) => authInfo.clientId, limits);
  return (clientId, parsedBody) =>
    handler.fetch(new Request("http://127.0.0.1/mcp"), { authInfo: { clientId }, parsedBody });
}

test("past a caller's count comes 429, for them alone, until a request ends", async () => {
  const send = serve({ perCaller: 2 });
  const [first, , third] = await Promise.all([1, 2, 3].map(() => send("ana", call())));
  expect([third.status, third.headers.get("Retry-After")]).toEqual([429, "1"]);
  expect((await send("ben", call())).status).toBe(200);
  await first.body.cancel();
  expect((await send("ana", call())).status).toBe(200);
});

test("a caller at the bound can still answer and cancel", async () => {
  const send = serve({ perCaller: 1 });
  await send("ana", call());
  for (const message of [{ id: 0, result: {} }, { method: "notifications/cancelled" }]) {
    expect((await send("ana", message)).status).toBe(200);
  }
});

test("a batch counts as its messages", async () => {
  expect((await serve({ perCaller: 2 })("ana", [call(), call(), call()])).status).toBe(429);
});

test("sizes add up, and one message over the whole size gets 413", async () => {
  const send = serve({ size: 1_000 });
  const statuses = [];
  for (const length of [2_000, 600, 600, 100]) {
    statuses.push((await send("ana", call("x".repeat(length)))).status);
  }
  expect(statuses).toEqual([413, 200, 429, 200]);
});
