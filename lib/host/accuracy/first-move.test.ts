import { afterAll, expect, test } from "vitest";
import { ScriptedModel } from "../../model/scripted.ts";
import { guarded } from "../../patterns/guard.ts";
import { runLoop } from "../../patterns/host-loop.ts";
import { knownIds } from "../../patterns/known-ids.ts";
import { SHOP_IDS } from "../shop-ids.ts";
import { strictDialect as dialect } from "../strict-prompt.ts";
import { testDesk } from "../testing/desk.ts";
import { answerOf, callOf } from "../transcript.ts";
import { firstMove } from "./first-move.ts";

const desk = await testDesk();
afterAll(() => desk[Symbol.asyncDispose]());
const { tools } = desk;
const TICKET = "From: ada@example.com\nWhere is my rake?";

test("every id in the prompt's worked examples is refused", async () => {
  const worked = dialect.request(tools, []).messages.filter(({ role }) => role === "assistant");
  const withIds = worked.filter(({ content }) => /order_id|tracking_number|_email/.test(content));
  expect(withIds).toHaveLength(4);
  for (const { content } of withIds) {
    const model = new ScriptedModel([content, answerOf("Which order?")]);
    expect(await firstMove({ model, dialect, tools }, TICKET)).toMatchObject({
      unguarded: { kind: "calls", calls: [{ ok: true }] },
      guarded: { kind: "answer" },
      refusals: [expect.stringContaining("nobody gave")],
    });
  }
});

test("the model is asked again as the host's loop asks it, and three refusals are a miss", async () => {
  const script = Array(3).fill(callOf("shop__get_order_status", { order_id: "O-1234" }));
  const [measured, looped] = [script, [...script, answerOf("Hi")]].map((s) => new ScriptedModel(s));
  const move = await firstMove({ model: measured, dialect, tools }, TICKET);
  const run = guarded([knownIds(TICKET, SHOP_IDS).guard]);
  await runLoop({ model: looped, dialect, tools, run }, TICKET);

  expect(measured.requests).toEqual(looped.requests.slice(0, 3));
  expect(move.guarded).toMatchObject({ calls: [{ ok: false }] });
});

test("a refund is offered only after the model has asked for a quote", () => {
  const offers = (conversation) =>
    JSON.stringify(dialect.request(tools, conversation).response_format).includes("issue_refund");
  const quote = callOf("shop__quote_refund", { order_id: "O-1873" });
  expect(offers([{ role: "user", content: quote }])).toBe(false);
  expect(offers([{ role: "assistant", content: quote }])).toBe(true);
});

test.each([
  [
    "order_id",
    "O-1422, 0-1423, o1424, #1425 and no.1426.",
    ["1422", "1423", "1424", "1425", "1426"],
  ],
  ["order_id", "on 2026-06-24 or 24/06/2026, 1234.50, PX12345678, 55501", []],
  ["tracking_number", "px 1234 5678, not PX123456789", ["12345678"]],
  ["customer_email", "<Ada.B+c@Example.com>.", ["ada.b+c@example.com"]],
])("%s in %j", (kind, text, ids) => {
  expect(SHOP_IDS[kind].find(text)).toEqual(ids);
});
