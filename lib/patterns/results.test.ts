import { expect, test } from "vitest";
import { resultAsText, textOf } from "./results.ts";

const text = (words) => ({ type: "text", text: words });
const image = { type: "image", data: "AAAA", mimeType: "image/png" };

test.each([
  [{ type: "resource", resource: { uri: "a://b", text: "Words" } }, "[Resource a://b]\nWords"],
  [
    { type: "resource", resource: { uri: "a://b", blob: "AAAA" } },
    "[Left out: resource a://b, binary]",
  ],
  [
    { type: "resource_link", uri: "a://b", name: "B", description: "Bee" },
    "[Link to a://b: B. Bee]",
  ],
  [image, "[Left out: image, image/png]"],
  [{ type: "audio", data: "AAAA", mimeType: "audio/wav" }, "[Left out: audio, audio/wav]"],
])("a block is read or named, alone or beside text (%#)", (block, expected) => {
  expect(resultAsText({ content: [block] })).toBe(expected);
  expect(resultAsText({ content: [text("See:"), block] })).toBe(`See:\n${expected}`);
});

test.each([
  [[text('{ "b": 2, "a": 1 }')], { a: 1, b: 2 }, '{ "b": 2, "a": 1 }'],
  [[text("Found one.")], { a: 1 }, 'Found one.\n{"a":1}'],
  [[], 0, "0"],
  [[], undefined, "[The result is empty.]"],
])("structured content is there once (%#)", (content, structuredContent, expected) => {
  expect(resultAsText({ content, structuredContent })).toBe(expected);
});

test("textOf takes only the text", () => {
  expect(textOf({ content: [text("a"), image, text("b")] })).toBe("a\nb");
});
