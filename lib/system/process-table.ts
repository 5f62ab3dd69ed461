// The running processes, from `ps`. There are none to be seen where it is missing, as on Windows.
import { spawnSync } from "node:child_process";
import { basename } from "node:path";

export interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  name: string;
}

/** The processes that descend from `roots` or are in their groups, with any roots still running. */
export function familyOf(roots: number[]): ProcessRow[] {
  const rows = processTable();
  const family = new Set(roots);
  for (let size = 0; size < family.size;) {
    size = family.size;
    for (const { pid, parent, group } of rows) {
      if (family.has(parent) || family.has(group)) family.add(pid);
    }
  }
  return rows.filter(({ pid }) => family.has(pid));
}

/** Sends SIGKILL to each id. A negative one names a group. */
export function killAll(ids: number[]): void {
  for (const id of ids) {
    try {
      process.kill(id, "SIGKILL");
    } catch {
      // It has ended already.
    }
  }
}

/** Leaves out zombies, which have ended. It is synchronous, so that an exit handler can use it. */
function processTable(): ProcessRow[] {
  const columns = ["pid", "ppid", "pgid", "stat", "comm"].flatMap((name) => ["-o", `${name}=`]);
  const { stdout } = spawnSync("ps", ["-A", ...columns], { encoding: "utf8", maxBuffer: 2 ** 26 });
  return [...(stdout ?? "").matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +(.*)$/gm)].map(
    (match) => ({
      pid: Number(match[1]),
      parent: Number(match[2]),
      group: Number(match[3]),
      name: basename(match[4] ?? ""),
    }),
  );
}
