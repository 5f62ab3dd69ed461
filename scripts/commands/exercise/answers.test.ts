// Each check must pass right answers, and give every wrong one the advice that fits it.
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, test } from "vitest";
import { readText } from "#lib/system/read-text";
import { readChapters } from "../../workbook/contents.ts";
import { inWorkbook } from "../../workbook/paths.ts";
import { judgeWork } from "./judge.ts";

// Inside the workbook, where an answer's imports are found.
mkdirSync(inWorkbook(".cache"), { recursive: true });
const folder = mkdtempSync(inWorkbook(".cache", "answers-"));
afterAll(() => rmSync(folder, { recursive: true }));

const fileOf = (chapter, name) => inWorkbook("chapters", chapter, "exercise", name);
const exercises = await Promise.all(
  readChapters().map(async ({ name }) => {
    const file = fileOf(name, "answers.ts");
    return [name, existsSync(file) ? (await import(file)).answers : []];
  }),
);

function edited(source, [text, replacement]) {
  const parts = source.split(text);
  if (parts.length !== 2) throw new Error(`This occurs ${parts.length - 1} times: ${text}`);
  return parts.join(replacement);
}

describe.each(exercises)("%s", (chapter, answers) => {
  const judge = (name) => judgeWork(chapter, fileOf(chapter, name));

  test("the solution passes", async ({ expect }) => {
    expect(await judge("solution.ts")).toBeNull();
  });

  test("the starter and a plausible wrong answer each get advice of their own", async ({
    expect,
  }) => {
    const advice = [await judge("starter.ts"), await judge("wrong-answer.ts")];
    // These openings are the harness's, for code that broke before the check could judge it.
    const fromTheCheck = expect.stringMatching(/^(?!Your (code|file|server) failed|Your code )/);
    expect(advice).toEqual([fromTheCheck, fromTheCheck]);
    expect(advice[0]).not.toBe(advice[1]);
  });

  test.for(answers)("an answer that $name", async (answer, { expect }) => {
    const { source = readText(fileOf(chapter, "solution.ts")), edits = [], advice } = answer;
    const file = join(folder, `${chapter}-${answers.indexOf(answer)}.ts`);
    writeFileSync(file, edits.reduce(edited, source));
    expect(await judgeWork(chapter, file)).toEqual(advice ? expect.stringContaining(advice) : null);
  });
});
