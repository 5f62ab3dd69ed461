// The whole workbook: verify against a serial loop, and each example's time and memory.
import { readFileSync } from "node:fs";
import { tsCommand } from "#lib/launch";
import { type Example, readChapters } from "../../../workbook/contents.ts";
import { inWorkbook } from "../../../workbook/paths.ts";
import { type Figure, median, peakMb, secondsFor, summarize } from "../figure.ts";
import { runToEnd } from "../run.ts";

const PARTS = 3;

export async function bench(): Promise<Figure[]> {
  const examples = readChapters().flatMap((chapter) => chapter.examples);
  // This pass also warms tsx's cache for the two that are compared.
  const peaks = new Map<string, number>();
  for (const example of examples) peaks.set(example.name, await peakOf(example));

  // The two sides take turns, on a third of the examples each time.
  const times = new Map<string, number>();
  const ratios: number[] = [];
  let verifySeconds = 0;
  for (let part = 0; part < PARTS; part++) {
    const some = examples.filter((_example, at) => at % PARTS === part);
    const serial = await secondsFor(async () => {
      for (const { name, path } of some) {
        times.set(name, await secondsFor(() => runToEnd({ command: "npx", args: ["tsx", path] })));
      }
    });
    const args = [inWorkbook("scripts", "bin.js"), "verify", ...some.map(({ name }) => name)];
    const verify = await secondsFor(() => runToEnd({ command: process.execPath, args }));
    ratios.push(verify / serial);
    verifySeconds += verify;
  }

  const most = (values: Map<string, number>): [string, number] =>
    [...values].reduce((highest, next) => (next[1] > highest[1] ? next : highest));
  const [[slowest, seconds], [largest, megabytes]] = [most(times), most(peaks)];
  return [
    { label: `verify of ${examples.length} examples, s`, value: verifySeconds },
    { label: "verify / a serial npx tsx loop", ...summarize(ratios), atMost: 0.4 },
    { label: "median example with npx tsx, s", value: median([...times.values()]) },
    { label: `slowest example (${slowest}), s`, value: seconds },
    { label: `largest process (in ${largest}), MB`, value: megabytes },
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
