// Makes sense of a log: numbers its lines, and pairs each request with its response.
import { Fields, JsonRpcMessage } from "./json-rpc.ts";
import type { LogEntry, Side } from "./log.ts";

export interface Step {
  /** Counts from 1 in each run. */
  number: number;
  from: Side;
  kind: "request" | "notification" | "result" | "error" | "not JSON-RPC" | "left out";
  /** The message's own method or, for a response, its request's. */
  method?: string;
  /** The message as logged. For a line that is none: its text, or why it was left out. */
  body: Record<string, unknown> | string;
  /** A request's response, or a response's request. */
  partner?: Step;
}

/** One server process, from start to exit. */
export interface Run {
  steps: Step[];
  exit?: { code: number | null; signal: string | null };
}

/** The runs in a log, in the order in which they started. */
export function runsOf(entries: LogEntry[]): Run[] {
  const runs = new Map<string, Run>();
  const waiting = new Map<string, Step>();

  for (const entry of entries) {
    const run = runs.get(entry.run) ?? { steps: [] };
    runs.set(entry.run, run);
    if (entry.event === "exit") run.exit = { code: entry.code, signal: entry.signal };
    if (entry.event === "start" || entry.event === "exit") continue;

    for (const content of contentsOf(entry)) {
      const step: Step = { number: run.steps.length + 1, from: entry.from, ...content };
      run.steps.push(step);
      if (typeof step.body === "string" || step.kind === "notification") continue;

      // Each side counts its own ids, and 1 is not "1".
      const askedByClient = (step.from === "client") === (step.kind === "request");
      const key = JSON.stringify([entry.run, askedByClient, step.body.id]);
      const request = waiting.get(key);
      if (step.kind === "request") waiting.set(key, step);
      else if (request) {
        [step.partner, step.method, request.partner] = [request, request.method, step];
        waiting.delete(key);
      }
    }
  }
  return [...runs.values()];
}

type Content = Pick<Step, "kind" | "method" | "body">;

function contentsOf(entry: Extract<LogEntry, { from: Side }>): Content[] {
  if (entry.event === "text") return [{ kind: "not JSON-RPC", body: entry.text }];
  if (entry.event === "omitted") {
    return [{ kind: "left out", body: `${entry.bytes} bytes, ${entry.why}` }];
  }
  // Revision 2025-03-26 allowed a batch of messages on one line.
  const { message } = entry;
  return (Array.isArray(message) && message.length > 0 ? message : [message]).map(classify);
}

function classify(message: unknown): Content {
  if (!JsonRpcMessage.safeParse(message).success) {
    return { kind: "not JSON-RPC", body: JSON.stringify(message) ?? "" };
  }
  // Parsed again as plain fields, which keeps them in the order in which they were sent.
  const body = Fields.parse(message);
  if (typeof body.method !== "string") return { kind: "result" in body ? "result" : "error", body };
  return { kind: "id" in body ? "request" : "notification", method: body.method, body };
}
