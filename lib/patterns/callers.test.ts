import { expect, test } from "vitest";
import { sizeOf, Tally } from "./callers.ts";

test("a tally keeps callers apart", () => {
  const tally = new Tally();
  tally.add("ana", 2);
  tally.add("ben", 1);
  tally.add("ben", -1);
  expect(["ana", "ben", "constructor"].map((caller) => tally.of(caller))).toEqual([2, 0, 0]);
});

test("a message that is too deep to write is past every limit", () => {
  expect(sizeOf({ a: 1 })).toBe(7);
  expect(sizeOf(JSON.parse("[".repeat(100_000) + "]".repeat(100_000)))).toBe(Infinity);
});
