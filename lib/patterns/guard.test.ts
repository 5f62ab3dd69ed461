import { afterAll, expect, test } from "vitest";
import { testDesk } from "../host/testing/desk.ts";
import { type Guard, guarded } from "./guard.ts";

const desk = await testDesk();
afterAll(() => desk[Symbol.asyncDispose]());

const pay = {
  tool: desk.tool("shop__issue_refund"),
  arguments: { order_id: "O-1873", amount: "1.00", reason: "Broken" },
};
const allow: Guard = () => ({ allowed: true, reason: "fine" });
const refuse: Guard = () => ({ allowed: false, reason: "no" });
const fail = () => {
  throw new Error("broken");
};

test("a refusal, a guard that throws and an audit that throws each send nothing", async () => {
  const before = desk.api.records.refunds.length;
  expect(await guarded([allow, refuse, fail])(pay)).toEqual({
    text: "Refused: no.",
    isError: true,
  });
  await expect(guarded([fail])(pay)).rejects.toThrow("broken");
  await expect(guarded([allow], fail)(pay)).rejects.toThrow("broken");
  expect(desk.api.records.refunds).toHaveLength(before);
  await guarded([allow, allow])(pay);
  expect(desk.api.records.refunds).toHaveLength(before + 1);
});
