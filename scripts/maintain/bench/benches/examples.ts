// The whole workbook: verify against a serial loop, and each example's time and memory.
import { readFileSync } from "node:fs";
import { readChapters } from "../../../workbook/contents.ts";
import { inWorkbook } from "../../../workbook/paths.ts";
import { type Figure, median, peakMb, secondsFor, summarize } from "../figure.ts";
import { runToEnd } from "../run.ts";

const PARTS = 3;

export async function bench(): Promise<Figure[]> {
  const examples = readChapters().flatMap((chapter) => chapter.examples);
  const peaks = new Map<string, number>();

  // The two sides take turns, on a third of the examples each time. The loop goes first, and so
  // fills tsx's cache for both: run this twice on a fresh checkout.
  const times = new Map<string, number>();
  const ratios: number[] = [];
  let verifySeconds = 0;
  for (let part = 0; part < PARTS; part++) {
    const some = examples.filter((_example, at) => at % PARTS === part);
    const serial = await secondsFor(async () => {
      for (const { name, path } of some) {
        times.set(name, await secondsFor(async () => peaks.set(name, await peakOf(path))));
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

/** Runs an example with npx tsx. Returns its largest process's peak memory, sampled every 50 ms. */
async function peakOf(path: string): Promise<number> {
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
  await runToEnd({ command: "npx", args: ["tsx", path] }, (child) => {
    const timer = setInterval(sample, 50, child.pid);
    child.on("exit", () => clearInterval(timer));
  });
  return peak;
}
