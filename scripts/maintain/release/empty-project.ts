// What a reader copies works outside the workbook: each standalone example, and each pattern.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { scratchFolder } from "#lib/scratch";
import { readText } from "#lib/system/read-text";
import { mustRun } from "#lib/system/run-program";
import {
  expectedOutputOf,
  readChapters,
  readIfPresent,
  standaloneExamples,
} from "../../workbook/contents.ts";
import { splitPage } from "../../workbook/lessons/markers.ts";
import { importsOf, installFor, versionOf } from "../../workbook/packages.ts";
import { inWorkbook } from "../../workbook/paths.ts";

type Run = (command: string, ...args: string[]) => Promise<string>;

export async function checkEmptyProject(): Promise<void> {
  await using scratch = await scratchFolder();
  const project = join(scratch.path, "my-server");
  mkdirSync(project);
  const run: Run = (command, ...args) =>
    mustRun(command, args, { cwd: project, timeoutSeconds: 900 });

  for (const [command = "", ...args] of setupCommands()) await run(command, ...args);
  await runStandaloneExamples(project, run);
  await compilePatterns(project, run);
}

/** The commands that chapter 1 tells the reader to type. They have no quotes. */
function setupCommands(): string[][] {
  const commands = splitPage(readIfPresent("chapters/01-end-to-end/README.md") ?? "")
    .filter(({ marker }) => marker?.kind === "release" && marker.argument === "empty-project")
    .map(({ block = "" }) => block.split(" "));
  assert(commands.length > 0, "Chapter 1 has no commands that set up an empty project.");
  return commands;
}

async function runStandaloneExamples(project: string, run: Run): Promise<void> {
  const examples = readChapters().flatMap(standaloneExamples);
  assert(examples.length > 0, "No lesson has a standalone example.");
  const needed = examples.flatMap(({ path }) => installFor(readText(inWorkbook(path))));
  await run("npm", "install", ...new Set(needed));

  for (const example of examples) {
    // Under another name, as a reader may choose any.
    copyFileSync(inWorkbook(example.path), join(project, "pasted.ts"));
    const printed = (await run("npx", "tsx", "pasted.ts")).replaceAll("\r\n", "\n");
    assert.equal(printed, readIfPresent(expectedOutputOf(example)), example.path);
    await run("npx", "tsc");
    console.log(`  runs and compiles: ${example.path}`);
  }
  rmSync(join(project, "pasted.ts"));
}

async function compilePatterns(project: string, run: Run): Promise<void> {
  const pathOf = (file: string): string => inWorkbook("lib", "patterns", file);
  const patterns = readdirSync(pathOf(".")).filter((file) => /(?<!\.test)\.ts$/.test(file));
  const packages = patterns.flatMap((file) => importsOf(readText(pathOf(file))).packages);
  await run("npm", "install", ...new Set(packages.map((name) => `${name}@${versionOf(name)}`)));

  for (const pattern of patterns) {
    // A set that grows while it is walked ends up with every pattern that this one reaches.
    const files = new Set([`./${pattern}`]);
    for (const file of files) {
      copyFileSync(pathOf(file), join(project, file));
      for (const imported of importsOf(readText(pathOf(file))).files) files.add(imported);
    }
    await run("npx", "tsc");
    for (const file of files) rmSync(join(project, file));
    console.log(`  compiles, with ${files.size - 1} other patterns: ${pattern}`);
  }
}
