// Results go to stdout. On a terminal, a progress line on stderr stays below them.
import picocolors from "picocolors";
import { printableJson } from "#lib/patterns/json";
import { printable } from "#lib/patterns/text";
import { failed, type Result } from "./result.ts";

// By itself picocolors also colours a pipe, whenever CI is set.
const colours = picocolors.createColors(process.stdout.isTTY === true && !process.env.NO_COLOR);

export class Report {
  readonly results: Result[] = [];
  readonly #json: boolean;
  #progress = "";

  constructor(json: boolean) {
    this.#json = json;
  }

  showProgress(text: string): void {
    this.#progress = text;
    if (!process.stderr.isTTY) return;
    process.stderr.write(`\r\x1b[K${printable(text).slice(0, (process.stderr.columns || 80) - 1)}`);
  }

  add(result: Result): void {
    this.results.push(result);
    if (this.#json || result.verdict === "skipped") return;

    const progress = this.#progress;
    this.showProgress("");
    const paint = failed(result) ? colours.red : colours.green;
    console.log(`${paint(result.verdict.padEnd(8))} ${printable(result.path)}`);
    for (const line of result.details) console.log(`    ${printable(line)}`);
    this.showProgress(progress);
  }

  /** Prints the totals, and says whether all is well. */
  finish(): boolean {
    this.showProgress("");
    const ok = !this.results.some(failed);
    const counts = new Map<string, number>();
    for (const { verdict } of this.results) counts.set(verdict, (counts.get(verdict) ?? 0) + 1);
    console.log(
      this.#json
        ? printableJson({ format_version: 1, ok, results: this.results }, 2)
        : `\n${[...counts].map(([verdict, count]) => `${count} ${verdict}`).join(", ")}`,
    );
    return ok;
  }
}
