import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { CouldNotRun } from "./could-not-run.ts";

/** The program that `variable` names, or else the one on the PATH. `howToGet` ends the advice. */
export function findProgram(name: string, variable: string, howToGet: string): string {
  const named = process.env[variable];
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));
  const found = (named ? [resolve(named)] : onPath).find((path) => existsSync(path));
  if (found) return found;
  throw new CouldNotRun(`Put ${name} on the PATH, or set ${variable} to its path. ${howToGet}`);
}
