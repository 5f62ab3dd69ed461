// What was written against a release keeps working: its examples, exercises and recordings, taken
// from git as they were, run on today's lib.
import assert from "node:assert/strict";
import { cpSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { scratchFolder } from "#lib/scratch";
import { parseJson } from "#lib/system/json-file";
import { mustRun, runProgram } from "#lib/system/run-program";
import { judgeWork } from "../../commands/exercise/judge.ts";
import { inWorkbook, ROOT } from "../../workbook/paths.ts";
import { CORRECTED, RELEASES } from "./releases.ts";

const THEIRS = ["chapters", "data/recorded", "expected-output"];
const OURS = ["package.json", "tsconfig.json", "lib", "scripts", "data/shop"];

const Report = z.object({
  results: z.array(
    z.object({ path: z.string(), verdict: z.string(), details: z.array(z.string()) }),
  ),
});

export async function checkReleasedCode(): Promise<void> {
  for (const commit of RELEASES) {
    await using scratch = await scratchFolder();
    const copy = scratch.path;
    const archive = join(copy, "released.tar");
    await mustRun("git", ["archive", "--output", archive, commit, ...THEIRS], { cwd: ROOT });
    await mustRun("tar", ["-xf", "released.tar"], { cwd: copy });
    for (const path of OURS) cpSync(inWorkbook(path), join(copy, path), { recursive: true });
    symlinkSync(inWorkbook("node_modules"), join(copy, "node_modules"), "junction");

    // The compiler proves that every import is still there, types and starters included.
    await mustRun("npx", ["tsc"], { cwd: copy });
    await checkExamples(copy, commit);
    await checkSolutions(copy, commit);
  }
}

async function checkExamples(copy: string, commit: string): Promise<void> {
  const args = [join(copy, "scripts", "bin.js"), "verify", "--json"];
  const { stdout } = await runProgram(process.execPath, args, { timeoutSeconds: 3_600 });
  // The old lessons quote the old lib, so only the examples are judged.
  const examples = parseJson(stdout, Report, "verify").results.filter(({ path }) =>
    path.endsWith(".ts"),
  );
  const broken = examples.filter(
    ({ path, verdict }) => verdict !== (Object.hasOwn(CORRECTED, path) ? "mismatch" : "passed"),
  );
  const report = broken.flatMap(({ path, verdict, details }) => [`${verdict} ${path}`, ...details]);
  assert(examples.length > 0 && broken.length === 0, report.join("\n"));
  console.log(`  ${commit}: ${examples.length} examples run`);
}

/** Today's check judges the old answer, as it would a reader's saved work. */
async function checkSolutions(copy: string, commit: string): Promise<void> {
  const chapters = readdirSync(join(copy, "chapters"));
  for (const chapter of chapters) {
    const exercise = join(copy, "chapters", chapter, "exercise");
    assert.equal(await judgeWork(chapter, join(exercise, "solution.ts")), null, chapter);
    const advice = await judgeWork(chapter, join(exercise, "starter.ts"));
    assert.match(advice ?? "", /^(?!Your (code|file|server) failed)./, `${chapter}: ${advice}`);
  }
  console.log(`  ${commit}: ${chapters.length} solutions pass, and their starters get advice`);
}
