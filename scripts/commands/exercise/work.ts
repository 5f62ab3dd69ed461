// The reader's work folder. Nothing here overwrites or deletes what the reader wrote.
import { constants, copyFileSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { readIfPresent } from "../../workbook/contents.ts";
import { inWorkbook } from "../../workbook/paths.ts";

export function workFileOf(chapter: string): string {
  return `work/${chapter}.ts`;
}

export function hasStarted(chapter: string): boolean {
  return existsSync(inWorkbook(workFileOf(chapter)));
}

export function copyStarter(chapter: string): void {
  mkdirSync(inWorkbook("work"), { recursive: true });
  const starter = inWorkbook("chapters", chapter, "exercise", "starter.ts");
  copyFileSync(starter, inWorkbook(workFileOf(chapter)), constants.COPYFILE_EXCL);
}

/** The hints that have been shown so far, and one more. */
export function revealHint(chapter: string): { shown: string[]; total: number } {
  const task = readIfPresent(`chapters/${chapter}/exercise/README.md`) ?? "";
  const hints = [...task.matchAll(/<summary>Hint \d+<\/summary>([^]*?)<\/details>/g)];

  const counter = `work/.hints/${chapter}`;
  const count = Math.min(Math.max(Number(readIfPresent(counter)) || 0, 0) + 1, hints.length);
  mkdirSync(inWorkbook("work", ".hints"), { recursive: true });
  writeFileSync(inWorkbook(counter), `${count}\n`);
  const shown = hints.slice(0, count).map(([, hint = ""]) => hint.trim());
  return { shown, total: hints.length };
}
