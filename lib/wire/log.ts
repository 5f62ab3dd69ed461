// The relay's log: one JSON entry on each line. docs/formats.md describes it.
import { z } from "zod";
import { nestingOf } from "../patterns/json.ts";
import { parseJson, readUserFile } from "../system/json-file.ts";

const Side = z.enum(["client", "server"]);
export type Side = z.infer<typeof Side>;

const Event = z.discriminatedUnion("event", [
  z.object({ event: z.literal("start"), command: z.array(z.string()) }),
  z.object({ event: z.literal("message"), from: Side, message: z.unknown() }),
  z.object({ event: z.literal("text"), from: Side, text: z.string() }),
  z.object({ event: z.literal("omitted"), from: Side, bytes: z.number(), why: z.string() }),
  z.object({
    event: z.literal("exit"),
    code: z.number().nullable(),
    signal: z.string().nullable(),
  }),
]);
export type LogEvent = z.infer<typeof Event>;

const Entry = z
  .object({
    format_version: z.literal(1, "This release reads relay logs of format 1"),
    /** The same for all entries of one server process. */
    run: z.string(),
    at: z.string(),
  })
  .and(Event);
export type LogEntry = z.infer<typeof Entry>;

/**
 * Reads a log. A line that was cut off, as when a relay is killed while it writes, is reported
 * through `onCutLine` and skipped. Any other bad line is an error that names it.
 */
export function readLog(file: string, onCutLine: (line: number) => void = () => {}): LogEntry[] {
  const opening = '{"format_version":';
  return readUserFile(file)
    .split("\n")
    .flatMap((raw, index) => {
      const line = raw.trim();
      if (line === "") return [];
      const ours = line.startsWith(opening) || opening.startsWith(line);
      if (ours && nestingOf(line).unclosed > 0) {
        onCutLine(index + 1);
        return [];
      }
      return [parseJson(line, Entry, `${file}:${index + 1}`)];
    });
}
