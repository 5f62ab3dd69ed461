// Runs a TypeScript file where nothing of the user's can change what it does.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { tsCommand } from "#lib/launch";
import { type Finished, runProgram } from "#lib/system/run-program";

export const MAX_OUTPUT_BYTES = 2 ** 20;

// The temporary folder is kept because tsx caches there. Windows needs the rest to start at all.
const INHERITED = ["TMPDIR", "TEMP", "TMP", "SYSTEMROOT", "COMSPEC", "PATHEXT"];

/** Gives the file a clean environment, an empty scratch folder and closed stdin. */
export async function runIsolated(
  file: string,
  timeoutSeconds: number,
  fileArgs: string[] = [],
): Promise<Finished> {
  const scratch = mkdtempSync(join(tmpdir(), "mcp-workbook-"));
  const home = join(scratch, "home");
  mkdirSync(home);
  // tsx looks upwards for a tsconfig.json. This one stops it from finding the user's.
  writeFileSync(join(scratch, "tsconfig.json"), "{}");

  const cleanUp = (): void => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });

  const { command, args } = tsCommand(file, ...fileArgs);
  const running = runProgram(command, args, {
    cwd: home,
    timeoutSeconds,
    maxStdoutBytes: MAX_OUTPUT_BYTES,
    env: {
      ...Object.fromEntries(INHERITED.map((name) => [name, process.env[name]])),
      PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
      HOME: home,
      USERPROFILE: home,
    },
  });
  // After a Ctrl-C, the exit handlers are all that runs.
  process.setMaxListeners(0).on("exit", cleanUp);
  try {
    const finished = await running;
    return { ...finished, stdout: finished.stdout.replaceAll("\r\n", "\n") };
  } finally {
    process.off("exit", cleanUp);
    cleanUp();
  }
}

/** The last lines of a program's stderr, without the frames of its stack traces. */
export function endOfStderr({ stderr }: Finished): string[] {
  return stderr
    .split(/\r?\n/)
    .filter((line) => line.trim() !== "" && !/^\s+at .*node(:|_modules)|^Node\.js v/.test(line))
    .slice(-20)
    .map((line) => line.slice(0, 300));
}
