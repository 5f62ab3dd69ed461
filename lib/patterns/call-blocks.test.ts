import { expect, test } from "vitest";
import { scanReply } from "./call-blocks.ts";

test.each([
  ["a<tool_call> 1 </tool_call>b<tool_call>2", ["1", "2"], false],
  ['<tool_call>"</tool_call>"</tool_call>', ['"</tool_call>"'], false],
  ["`<tool_call>1</tool_call>`", [], false],
  ["1</tool_call>", [], true],
  ["<|python_tag|>1", [], true],
  ["1</tool_call></think><tool_call>2</tool_call>", ["2"], false],
])("%s", (text, blocks, strayTag) => {
  expect(scanReply(text)).toMatchObject({ blocks, strayTag });
});

test("what is said starts after the thinking, which must close", () => {
  expect(scanReply("<think>Hm.</think> Yes.")?.said).toBe("Yes.");
  expect(scanReply("<think>Hm.")).toBeUndefined();
});
