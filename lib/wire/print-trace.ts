// Prints a relay's log as numbered messages.
import { isObject } from "../patterns/json.ts";
import { printable, shorten } from "../patterns/text.ts";
import { type Run, runsOf, type Step } from "./conversation.ts";
import type { LogEntry } from "./log.ts";
import { type JsonLimits, printJson } from "./print-json.ts";
import { redact, redactText } from "../patterns/redact.ts";

export interface TraceOptions extends Partial<JsonLimits> {
  /** The numbers of the messages to print in full, or true for all of them. */
  full?: number[] | boolean;
}

const LIMITS: JsonLimits = { depth: 8, stringLength: 72, width: 88 };

export function printTrace(entries: LogEntry[], options: TraceOptions = {}): string {
  const { full = [], ...limits } = options;
  const runs = runsOf(entries);
  return runs
    .flatMap((run, index) => {
      const ids = renumber(run);
      const lines = run.steps.flatMap((step) => {
        const id = ids.get(step);
        const arrow = step.from === "client" ? "client -> server" : "client <- server";
        const heading = `${step.number}. ${arrow}  ${id ? `#${id} ` : ""}${summarize(step)}`;
        const inFull = Array.isArray(full) ? full.includes(step.number) : full;
        if (!inFull || typeof step.body === "string") return [heading];
        const message = redact(id ? { ...step.body, id } : step.body);
        return [heading, `   ${printJson(message, { ...LIMITS, ...limits }, "   ", 3)}`];
      });
      const title = runs.length > 1 ? [`run ${index + 1} of ${runs.length}`] : [];
      return [...title, ...lines, ...ending(run)];
    })
    .join("\n");
}

/** What a step is, in one short line that is safe to print. */
export function summarize(step: Step): string {
  const { kind, body, method = "", partner } = step;
  const brief = (text: string): string => printable(shorten(redactText(text), 80));
  if (typeof body === "string") return `${kind}: ${brief(body) || "(a blank line)"}`;

  if (kind === "request" || kind === "notification") {
    const subject = isObject(body.params) ? (body.params.name ?? body.params.uri) : undefined;
    const text = brief(typeof subject === "string" ? `${method} ${subject}` : method);
    return kind === "request" && !partner ? `${text} (never answered)` : text;
  }
  const answers = partner ? `of ${brief(method)}` : "of no known request";
  if (isObject(body.error)) {
    return `error ${answers}: ${brief(`${String(body.error.code)} ${String(body.error.message)}`)}`;
  }
  const { isError, resultType = "complete" } = isObject(body.result) ? body.result : {};
  const unusual = typeof resultType === "string" && resultType !== "complete" ? resultType : "";
  const note = isError === true ? "isError" : brief(unusual);
  return `result ${answers}${note && ` (${note})`}`;
}

/** SDKs choose ids differently, so a trace counts the requests from 1. */
function renumber(run: Run): Map<Step, number> {
  const ids = new Map<Step, number>();
  for (const [index, request] of run.steps.filter(({ kind }) => kind === "request").entries()) {
    ids.set(request, index + 1);
    if (request.partner) ids.set(request.partner, index + 1);
  }
  return ids;
}

function ending({ exit }: Run): string[] {
  if (!exit || exit.code === 0) return [];
  return [`the server ended with ${printable(exit.signal ?? `exit code ${exit.code}`)}`];
}
