import { watch } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { messageOf, printableLines } from "#lib/patterns/text";

/** An editor saves a file in several steps. */
const SETTLE_MS = 150;

/** Runs `task` now, and again after each change in the folders, until the process is stopped. */
export async function onEachChange(folders: string[], task: () => Promise<void>): Promise<never> {
  let announce = (): void => {};
  for (const folder of folders) watch(folder, { recursive: true }, () => announce());

  for (;;) {
    const changed = new Promise<void>((resolve) => (announce = resolve));
    await task().catch((error: unknown) => console.error(printableLines(messageOf(error))));
    console.error("Waiting for a change. Ctrl-C stops.");
    await changed;
    await delay(SETTLE_MS);
  }
}
