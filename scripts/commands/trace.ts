import { Command } from "commander";
import { UsageError } from "#lib/system/usage-error";
import { readLog } from "#lib/wire/log";
import { drawMermaid } from "#lib/wire/mermaid";
import { printTrace } from "#lib/wire/print-trace";

export const command = new Command("trace")
  .description("print a relay's log as numbered messages")
  .argument("<file>")
  .option("--full", "print every message in full")
  .option("--mermaid", "print a Mermaid sequence diagram")
  .action(trace);

function trace(file: string, options: { full?: boolean; mermaid?: boolean }): void {
  if (options.full && options.mermaid) throw new UsageError("Choose --full or --mermaid.");
  const entries = readLog(file, (line) => console.error(`Skipped line ${line}: it is cut off.`));
  if (entries.length === 0) throw new UsageError(`${file} holds no log entries.`);

  const whole = { full: true, depth: Infinity, stringLength: Infinity };
  const text = options.mermaid
    ? drawMermaid(entries)
    : printTrace(entries, options.full ? whole : {});
  console.log(text || "The server was started, but no message passed.");
}
