// The whole workbook: verify against a serial loop, and each example's time and memory.
import { readFileSync } from "node:fs";
import { tsCommand } from "#lib/launch";
import { type Example, readChapters } from "../../../workbook/contents.ts";
import { inWorkbook } from "../../../workbook/paths.ts";
import { type Figure, median, MEMORY_LIMIT_MB, peakMb, secondsFor } from "../figure.ts";
import { runToEnd } from "../run.ts";

export async function bench(): Promise<Figure[]> {
  const examples = readChapters().flatMap((chapter) => chapter.examples);
  // This pass also warms tsx's cache for the two that are compared.
  const peaks: number[] = [];
  for (const example of examples) peaks.push(await peakOf(example));

  const times: number[] = [];
  for (const { path } of examples) {
    times.push(await secondsFor(() => runToEnd({ command: "npx", args: ["tsx", path] })));
  }
  const serial = times.reduce((sum, seconds) => sum + seconds);
  const verify = await secondsFor(() =>
    runToEnd({ command: process.execPath, args: [inWorkbook("scripts", "bin.js"), "verify"] }),
  );

  const nameOfMost = (values: number[]): string | undefined =>
    examples[values.indexOf(Math.max(...values))]?.name;
  return [
    { label: `verify of ${examples.length} examples, s`, value: verify },
    { label: "verify / a serial npx tsx loop", value: verify / serial, atMost: 0.7 },
    { label: "median example with npx tsx, s", value: median(times), atMost: 1.5 },
    { label: `slowest example (${nameOfMost(times)}), s`, value: Math.max(...times) },
    {
      label: `largest process (in ${nameOfMost(peaks)}), MB`,
      value: Math.max(...peaks),
      atMost: MEMORY_LIMIT_MB,
    },
  ];
}

/** The peak memory of the largest process that an example runs, sampled every 10 ms. */
async function peakOf(example: Example): Promise<number> {
  let peak = 0;
  const sample = (pid: number | undefined): void => {
    try {
      peak = Math.max(peak, peakMb(pid));
      const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8");
      for (const child of children.match(/\d+/g) ?? []) sample(Number(child));
    } catch {
      // The process has just ended.
    }
  };
  await runToEnd(tsCommand(inWorkbook(example.path)), (child) => {
    const timer = setInterval(sample, 10, child.pid);
    child.on("exit", () => clearInterval(timer));
  });
  return peak;
}
