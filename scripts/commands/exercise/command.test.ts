import { join } from "node:path";
import { expect, test } from "vitest";
import { WorkbookCopy } from "../../workbook/testing/workbook-copy.ts";
import { judgeWork } from "./judge.ts";

const WORK = "work/01-end-to-end.ts";
const EXERCISE = "chapters/01-end-to-end/exercise";
const newCopy = (files = {}) => new WorkbookCopy(files, [EXERCISE]);
const saying = (code, text) => ({ code, stdout: expect.stringContaining(text), stderr: "" });

test("the starter is copied once, checked, and counted as done when it passes", async () => {
  const copy = newCopy();
  expect(await copy.run(["exercise"])).toEqual(saying(0, "next: npx mcp-workbook exercise 01"));
  expect(await copy.run(["exercise", "1"])).toEqual(saying(1, "no tool named get_stock_level"));
  expect(copy.read(WORK)).toBe(copy.read(`${EXERCISE}/starter.ts`));

  const mine = `\ufeff// Mine.\r\n${copy.read(`${EXERCISE}/solution.ts`)}`;
  copy.write(WORK, mine);
  expect(await copy.run(["exercise", "01"])).toEqual(saying(0, `done: ${WORK}`));
  expect(await copy.run(["exercise"])).toEqual(saying(0, "All are done."));
  expect(copy.read(WORK)).toContain("// Mine.");
});

test("each --hint shows one more", async () => {
  const copy = newCopy();
  const hints = async () =>
    (await copy.run(["exercise", "1", "--hint"])).stdout.match(/^Hint \d/gm);
  expect([await hints(), await hints()]).toEqual([["Hint 1"], ["Hint 1", "Hint 2"]]);
});

test("--solution says where the solution is", async () => {
  const run = await newCopy().run(["exercise", "1", "--solution"]);
  expect(run).toEqual(saying(0, `read: ${EXERCISE}/solution.ts`));
});

test.each([[[]], [["--hint"]]])(
  "a checkout that cannot be written to is named %j",
  async (flags) => {
    // A file in the folder's place stops root too, which a read-only folder does not.
    const run = await newCopy({ work: "" }).run(["exercise", "1", ...flags]);
    expect([run.code, run.stderr]).toEqual([
      2,
      expect.stringMatching(/^Cannot write work[^\n]+\n$/),
    ]);
  },
);

test.each([
  ["const = 1", `does not compile.\n${WORK}:1:7: `],
  ['export const n: number = "1"', "Type 'string' is not assignable"],
  ['throw new Error("too soon")', "Your server failed as it started: Error: too soon"],
  ["process.exit(0)", "Your server did not answer server/discover"],
])("%s gets a plain message", async (source, message) => {
  expect(await newCopy({ [WORK]: source }).run(["exercise", "1"])).toEqual(saying(1, message));
});

test("work that hangs is stopped", async () => {
  const work = join(newCopy({ [WORK]: "for (;;);" }).root, WORK);
  expect(await judgeWork("01-end-to-end", work, 2)).toContain("still running after 2 s");
});

test("--watch checks again on save", async () => {
  const copy = newCopy({ [WORK]: "const = 1" });
  let printed = "";
  copy.start(["exercise", "1", "--watch"]).stdout.on("data", (text) => (printed += text));
  await expect.poll(() => printed, { timeout: 60_000 }).toContain("not yet");
  copy.write(WORK, copy.read(`${EXERCISE}/solution.ts`));
  await expect.poll(() => printed, { timeout: 60_000 }).toContain("done");
});
