// Reads JSON and JSON Lines files through a schema, and says where a bad one is wrong.
import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { z } from "zod";
import { MAX_NESTING, nestsTooDeeply } from "../patterns/json.ts";
import { messageOf, printable } from "../patterns/text.ts";
import { readText } from "./read-text.ts";
import { UsageError } from "./usage-error.ts";

const MAX_FILE_MIB = 256;

/** Reads a file of at most 256 MiB. A missing or unreadable file is a `UsageError`. */
export function readUserFile(file: string | URL): string {
  try {
    const stats = statSync(file);
    if (!stats.isFile()) throw new Error("it is not a regular file");
    if (stats.size > MAX_FILE_MIB * 2 ** 20) throw new Error(`it is over ${MAX_FILE_MIB} MiB`);
    return readText(file);
  } catch (error) {
    const missing = error instanceof Error && "code" in error && error.code === "ENOENT";
    const cause = missing ? "there is no such file" : messageOf(error);
    throw new UsageError(printable(`Cannot read ${nameOf(file)}: ${cause}.`));
  }
}

/** Parses one JSON text. `place` is the file, or the file and line, for the error message. */
export function parseJson<T>(text: string, schema: z.ZodType<T>, place: string): T {
  const wrong = (cause: string): Error => new UsageError(printable(`${place}: ${cause}`));
  if (nestsTooDeeply(text)) throw wrong(`nested deeper than ${MAX_NESTING} levels`);
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw wrong(`not JSON (${messageOf(error)})`);
  }
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw wrong(describeIssues(parsed.error));
  return parsed.data;
}

/** Reads a file that holds one JSON value. */
export function readJson<T>(file: string | URL, schema: z.ZodType<T>): T {
  return parseJson(readUserFile(file), schema, nameOf(file));
}

/** Reads a file that holds one JSON value on each line. Blank lines are skipped. */
export function readJsonLines<T>(file: string | URL, schema: z.ZodType<T>): T[] {
  return readUserFile(file)
    .split("\n")
    .flatMap((line, index) =>
      line.trim() === "" ? [] : [parseJson(line, schema, `${nameOf(file)}:${index + 1}`)],
    );
}

/** The first three of zod's findings, on one line. */
export function describeIssues(error: z.ZodError): string {
  return error.issues
    .slice(0, 3)
    .map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message))
    .join("; ");
}

function nameOf(file: string | URL): string {
  return typeof file === "string" ? file : fileURLToPath(file);
}
