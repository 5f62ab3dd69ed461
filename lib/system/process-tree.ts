// Starts programs so that they, and all that they start, can be ended together.
import { type ChildProcess, type SpawnOptions, spawnSync } from "node:child_process";
import spawn from "cross-spawn";
import { familyOf, killAll } from "./process-table.ts";

const ON_WINDOWS = process.platform === "win32";
const EXIT_CODES = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };

const running = new Set<ChildProcess>();
let watchingExit = false;

/** Starts a program in a process group of its own, which ends at the latest when this process does. */
export function spawnTree(command: string, args: string[], options: SpawnOptions): ChildProcess {
  if (!watchingExit) {
    watchingExit = true;
    process.on("exit", () => running.forEach(killTree));
    for (const [signal, code] of Object.entries(EXIT_CODES)) {
      process.on(signal, () => process.exit(code));
    }
  }
  const child = spawn(command, args, { ...options, detached: !ON_WINDOWS });
  running.add(child);
  return child;
}

/** Kills a program from `spawnTree`, its group, and any descendants that have left the group. */
export function killTree(child: ChildProcess): void {
  if (!running.delete(child) || child.pid === undefined) return;
  const alive = child.exitCode === null && child.signalCode === null;
  if (ON_WINDOWS) {
    if (alive) spawnSync("taskkill", ["/pid", String(child.pid), "/t", "/f"]);
    return;
  }
  const family = alive ? familyOf([child.pid]) : [];
  killAll([-child.pid, ...family.map(({ pid }) => pid)]);
}
