import { readFileSync } from "node:fs";
import { z } from "zod";

/** One measurement. Without a bound, it is only reported. */
export const Figure = z.object({
  label: z.string(),
  value: z.number(),
  atMost: z.number().optional(),
  atLeast: z.number().optional(),
});
export type Figure = z.infer<typeof Figure>;

export const MEMORY_LIMIT_MB = 200;

/** Memory counts as flat when it ends within this factor of where it stood once warm. */
export const FLAT = 1.2;

export async function secondsFor(work: () => unknown): Promise<number> {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? NaN;
}

/** The median seconds of each contender. They take turns, so a slow spell slows them alike. */
export async function race(rounds: number, contenders: (() => unknown)[]): Promise<number[]> {
  const times = contenders.map((): number[] => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, contender] of contenders.entries()) {
      const seconds = await secondsFor(contender);
      // The first round only warms up.
      if (round > 0) times[index]?.push(seconds);
    }
  }
  return times.map(median);
}

/** The most resident memory that a process has had so far, in MB. Linux only. */
export function peakMb(pid: number | null | undefined): number {
  const kibibytes = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1];
  return (Number(kibibytes ?? 0) * 1024) / 1e6;
}
