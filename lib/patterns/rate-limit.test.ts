import fc from "fast-check";
import { expect, test } from "vitest";
import { connectInProcess } from "../in-process.ts";
import { textOf } from "./results.ts";
import { startShopApi } from "../shop/api.ts";
import { buildServer } from "../server/build-server.ts";
import { createRateLimiter } from "./rate-limit.ts";
import { createServices } from "../server/services.ts";

test("allows a burst, then says how long to wait, and a refusal costs nothing", () => {
  let now = 0;
  const take = createRateLimiter({ burst: 2, perSecond: 0.25 }, () => now);
  expect([take("a"), take("a"), take("a"), take("a")]).toEqual([0, 0, 4, 4]);
  now = 3_000;
  expect(take("a")).toBe(1);
  now = 4_000;
  expect([take("a"), take("a")]).toEqual([0, 4]);
});

test("a long rest earns no more than one burst", () => {
  let now = 0;
  const take = createRateLimiter({ burst: 2, perSecond: 1 }, () => now);
  take("a");
  now = 1e9;
  expect([take("a"), take("a"), take("a")]).toEqual([0, 0, 1]);
});

test("no caller's answers depend on another's calls", () => {
  const calls = fc.array(fc.tuple(fc.constantFrom("a", "b", "c"), fc.nat(1_500)), {
    size: "large",
  });
  fc.assert(
    fc.property(calls, (sequence) => {
      let now = 0;
      const create = () => createRateLimiter({ burst: 3, perSecond: 0.25 }, () => now);
      const shared = create();
      const alone = { a: create(), b: create(), c: create() };
      for (const [caller, pause] of sequence) {
        now += pause;
        expect(shared(caller)).toBe(alone[caller](caller));
      }
    }),
  );
});

test("the server limits each caller across tools and connections, before the API", async () => {
  let requests = 0;
  await using api = await startShopApi((_request, answer) => (requests++, answer()));
  const limit = { SHOP_RATE_BURST: "2", SHOP_RATE_PER_SECOND: "0.0001" };
  const services = createServices({ ...api.env, ...limit });
  const call = async (id: string, name: string) => {
    await using client = await connectInProcess(() => buildServer(services, { id }));
    return await client.callTool({ name, arguments: { order_id: "O-2476" } });
  };

  expect((await call("a", "get_order_status")).isError).toBeUndefined();
  expect((await call("a", "quote_refund")).isError).toBeUndefined();
  const refused = await call("a", "get_order_status");
  expect(refused.isError).toBe(true);
  expect(textOf(refused)).toMatch(/^Too many calls\. Wait \d+ s/);
  expect(requests).toBe(2);
  expect((await call("b", "get_order_status")).isError).toBeUndefined();
});
