// Draws a relay's log as a Mermaid sequence diagram.
import { runsOf, type Step } from "./conversation.ts";
import { Diagram } from "./diagram.ts";
import type { LogEntry } from "./log.ts";
import { summarize } from "./print-trace.ts";

export function drawMermaid(entries: LogEntry[]): string {
  const diagram = new Diagram("Client", "Server");
  const runs = runsOf(entries);
  for (const [index, run] of runs.entries()) {
    if (runs.length > 1) diagram.note("Client,Server", `run ${index + 1} of ${runs.length}`);
    for (const step of run.steps) draw(step, diagram);
  }
  return diagram.toString();
}

function draw(step: Step, diagram: Diagram): void {
  const [from, to] = step.from === "client" ? ["Client", "Server"] : ["Server", "Client"];
  const label = `${step.number}. ${summarize(step)}`;
  if (typeof step.body === "string") diagram.note(from, label);
  else if (step.kind === "request") diagram.request(from, to, label);
  else if (step.kind === "notification") diagram.notification(from, to, label);
  else diagram.response(from, to, label);
}
