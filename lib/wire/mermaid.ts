// Draws a relay's log as a Mermaid sequence diagram.
import { runsOf, type Step } from "./conversation.ts";
import { Diagram } from "./diagram.ts";
import type { LogEntry } from "./log.ts";
import { summarize, titleOf } from "./print-trace.ts";

export function drawMermaid(entries: LogEntry[], { durations = false } = {}): string {
  const diagram = new Diagram("Client", "Server");
  const runs = runsOf(entries);
  for (const [index, run] of runs.entries()) {
    for (const title of titleOf(runs, index)) diagram.note("Client,Server", title);
    for (const step of run.steps) draw(step, diagram, durations);
  }
  return diagram.toString();
}

function draw(step: Step, diagram: Diagram, withDuration: boolean): void {
  const [from, to] = step.from === "client" ? ["Client", "Server"] : ["Server", "Client"];
  const label = `${step.number}. ${summarize(step, withDuration)}`;
  if (typeof step.body === "string" && !step.method) diagram.note(from, label);
  else if (step.role === "asks") diagram.request(from, to, label);
  else if (!step.role) diagram.notification(from, to, label);
  else diagram.response(from, to, label);
}
