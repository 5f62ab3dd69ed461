import { expect, test } from "vitest";
import { cutDeclaration, cutFigure, cutLines } from "./excerpt.ts";

const prompt = "/** Why. */\nexport function prompt() {\n  return `Tools:\n${tools}\n\nRules`;\n}";
const source = `const first = 1;\n\n${prompt}\n\nconst last = {\n  a: 1,\n};\n`;

test("a declaration is cut whole, with its comment, past any template literal", () => {
  expect(cutDeclaration(source, "first")).toBe("const first = 1;");
  expect(cutDeclaration(source, "prompt")).toBe(prompt);
  expect(cutDeclaration(source, "last")).toBe("const last = {\n  a: 1,\n};");
});

test("lines are cut by from, to and before, and lose their common indent", () => {
  expect(cutLines("a\n  b\n    c\nd\n", 'from="b" to="c"')).toBe("b\n  c");
  expect(cutLines("a\nb\n\nc\n", 'before="c"')).toBe("a\nb");
});

test.each([
  [() => cutDeclaration(source, "gone"), "nothing is declared as gone"],
  [() => cutLines("a", 'from="b"'), 'no line matches from="b"'],
  [() => cutLines("a", 'form="a"'), "cannot make sense of"],
  [() => cutFigure("n: 1\nn: 2", "n"), "exactly one line"],
])("what names nothing is an error: %#", (cut, message) => {
  expect(cut).toThrow(message);
});
