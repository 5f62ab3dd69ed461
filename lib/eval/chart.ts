// Shares and their intervals on one scale, in plain text that fits a phone.
import type { Share } from "./share.ts";

/** A column is four points wide. */
const COLUMNS = 25;

/** A line for each share: `o` is the score, and the brackets are the ends of its interval. */
export function chart(shares: Record<string, Share>): string[] {
  const width = Math.max(...Object.keys(shares).map((name) => name.length));
  const line = (name: string, text: string): string => `  ${name.padEnd(width)} ${text}`;
  const axis = `${"0%".padEnd(COLUMNS / 2)}50%`.padEnd(COLUMNS - 3) + "100%";
  return [line("", axis), ...Object.entries(shares).map(([name, share]) => line(name, bar(share)))];
}

function bar({ right, total, interval: [low, high] }: Share): string {
  const columnOf = (fraction: number): number => Math.round(fraction * COLUMNS);
  return Array.from({ length: COLUMNS + 1 }, (_, column) => {
    if (column === columnOf(right / total)) return "o";
    if (column === columnOf(low)) return "[";
    if (column === columnOf(high)) return "]";
    return column > columnOf(low) && column < columnOf(high) ? "-" : ".";
  }).join("");
}
