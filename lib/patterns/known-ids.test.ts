import { expect, test } from "vitest";
import { knownIds } from "./known-ids.ts";

const KINDS = { id: { find: (text) => text.match(/\d+/g) ?? [], advice: "Search first" } };
const decide = (ids, args) => ids.guard({ arguments: args });

test.each([
  [{ id: "N-12" }, true],
  [{ id: 12 }, true],
  [{ id: ["12", "340"] }, true],
  [{ id: null, text: "99" }, true],
  [{ id: "34" }, false],
  [{ id: "12 or 99" }, false],
  [{ id: ["12", "99"] }, false],
  [{ id: { nested: "12" } }, false],
  [{ id: "unknown" }, false],
  [{ id: "" }, false],
])("given notes 12 and 340, %j is allowed: %s", (args, allowed) => {
  expect(decide(knownIds("Join notes 12 and 340", KINDS), args).allowed).toBe(allowed);
});

test("a result makes an id known, and an error that quotes it does not", () => {
  const ids = knownIds("Find my note", KINDS);
  const refusal = decide(ids, { id: "7" });
  expect(refusal).toEqual({ allowed: false, reason: 'nobody gave the id "7". Search first' });

  ids.learn({ text: refusal.reason, isError: true });
  expect(decide(ids, { id: "7" }).allowed).toBe(false);
  ids.learn({ text: '[{"id":7}]', isError: false });
  expect(decide(ids, { id: "7" }).allowed).toBe(true);
  expect(decide(knownIds("Another task", KINDS), { id: "7" }).allowed).toBe(false);
});
