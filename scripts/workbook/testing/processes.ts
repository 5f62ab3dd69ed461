import { type ChildProcess, spawnSync } from "node:child_process";
import { once } from "node:events";

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** Waits for a process to end, and collects what it printed. */
export async function finished(child: ChildProcess): Promise<Finished> {
  const printed = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream]?.setEncoding("utf8").on("data", (text: string) => (printed[stream] += text));
  }
  await once(child, "close");
  return { code: child.exitCode, ...printed };
}

/** A process that has ended but was not yet reaped does not count. */
export function isRunning(pid: number): boolean {
  const { stdout, error } = spawnSync("ps", ["-o", "stat=", "-p", String(pid)]);
  if (error) throw error;
  return /^\s*[^Z\s]/.test(stdout.toString());
}
