// npm run bench [name…]. docs/figures.md gives the method.
// A benchmark is a file in benches/ that exports `bench()`, which returns its figures.
import { readdirSync } from "node:fs";
import { z } from "zod";
import { importFunction } from "#lib/exercise";
import { inWorkbook } from "../../workbook/paths.ts";
import { Figure } from "./figure.ts";

const FOLDER = "scripts/maintain/bench/benches";
const names = readdirSync(inWorkbook(FOLDER)).map((file) => file.replace(/\.ts$/, ""));

const wanted = process.argv.slice(2);
if (process.platform !== "linux" || wanted.some((name) => !names.includes(name))) {
  console.error(`The benchmarks need Linux. They are: ${names.join(", ")}.`);
  process.exit(2);
}

for (const name of wanted.length > 0 ? wanted : names) {
  console.log(name);
  const bench = await importFunction(inWorkbook(FOLDER, `${name}.ts`), "bench");
  for (const { label, value, atMost, atLeast } of z.array(Figure).parse(await bench())) {
    const met = value <= (atMost ?? Infinity) && value >= (atLeast ?? -Infinity);
    const bound = atMost ? `at most ${atMost}` : atLeast && `at least ${atLeast}`;
    const verdict = bound ? ` (${bound}: ${met ? "met" : "MISSED"})` : "";
    console.log(`  ${label}: ${Number(value.toPrecision(3))}${verdict}`);
    if (!met) process.exitCode = 1;
  }
}
