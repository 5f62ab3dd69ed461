import { expect, test } from "vitest";
import { fillForm, type Form } from "./fill-form.ts";

const form: Form = {
  message: "Go on?\u001b[2K",
  requestedSchema: {
    type: "object",
    properties: {
      erase: { type: "boolean", title: "Also erase the originals" },
      copies: { type: "integer", default: 2 },
      note: { type: "string" },
    },
    required: ["erase"],
  },
};

async function type(lines: string[], signal?: AbortSignal) {
  const shown: string[] = [];
  const result = await fillForm(form, async (text) => lines[shown.push(text) - 1], signal);
  return { result, shown };
}

test("the user sees each field, and then all that will be sent", async () => {
  const { result, shown } = await type(["no", "", "", "yes"]);
  expect(result).toEqual({ action: "accept", content: { erase: false, copies: 2 } });
  expect(shown[0]).toMatch(/^Go on\?\\u\{1b\}[^]*Also erase the originals/);
  expect(shown[3]).toContain('{"erase":false,"copies":2}');
});

test.each([
  [["/decline"], "decline"],
  [["yes", "/cancel"], "cancel"],
  [["yes", "", "", "no"], "decline"],
  [["yes", "", "", ""], "cancel"],
  [["yes"], "cancel"],
  [Array(99).fill("perhaps"), "cancel"],
])("typing %j sends no answers", async (lines, action) => {
  expect((await type(lines)).result).toEqual({ action });
});

test("a missing or wrong answer is asked for again, and the review can be edited", async () => {
  const { result, shown } = await type(["", "y", "1.5", "1", "a", "edit", "n", "3", "", "y"]);
  expect(shown[1]).toContain("needs an answer");
  expect(result).toEqual({ action: "accept", content: { erase: false, copies: 3 } });
});

test("a question that was withdrawn is not shown", async () => {
  expect(await type(["yes"], AbortSignal.abort())).toEqual({
    result: { action: "cancel" },
    shown: [],
  });
});
