import { describe, expect, test } from "vitest";
import { readChapters } from "../../workbook/contents.ts";
import { inWorkbook } from "../../workbook/paths.ts";
import { judgeWork } from "./judge.ts";

describe.each(readChapters().map((chapter) => chapter.name))("%s", (chapter) => {
  const judge = (file) => judgeWork(chapter, inWorkbook("chapters", chapter, "exercise", file));

  test("the solution passes", async () => {
    expect(await judge("solution.ts")).toBeNull();
  });

  test("the starter and a plausible wrong answer each get advice of their own", async () => {
    const advice = [await judge("starter.ts"), await judge("wrong-answer.ts")];
    // These openings are the harness's, for code that broke before the check could judge it.
    const fromTheCheck = expect.stringMatching(/^(?!Your (code|file|server) failed|Your code )/);
    expect(advice).toEqual([fromTheCheck, fromTheCheck]);
    expect(advice[0]).not.toBe(advice[1]);
  });
});
