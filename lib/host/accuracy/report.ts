// Prints the scores of one prompt on one set of tickets.
import { printable, shorten } from "../../patterns/text.ts";
import type { LabelledTicket } from "./labelled-tickets.ts";
import { NO_TOOL, type Score, wilson } from "./score.ts";

/** What always picking the commonest label would score. */
export function baseline(tickets: LabelledTicket[]): string {
  const counts = new Map<string, number>();
  for (const { tool } of tickets) {
    counts.set(tool ?? NO_TOOL, (counts.get(tool ?? NO_TOOL) ?? 0) + 1);
  }
  const [tool, count] = [...counts].reduce((most, next) => (next[1] > most[1] ? next : most));
  return `${share(count, tickets.length)}, by always picking ${tool}`;
}

export function report(title: string, scores: Score[]): string {
  const rightTool = scores.filter(({ chosen, labelled }) => chosen === labelled);
  const misses = scores.filter(({ rightArguments }) => !rightArguments);
  return [
    `${title}, right tool: ${share(rightTool.length, scores.length)}`,
    `${title}, right arguments too: ${share(scores.length - misses.length, scores.length)}`,
    ...confusion(scores),
    ...misses.map(({ ticket, labelled, chosen, detail }) => {
      const choice = chosen === labelled ? chosen : `${chosen}, not ${labelled}`;
      return printable(`  ${shorten(ticket, 40)} ${choice}: ${shorten(detail, 64)}`);
    }),
  ].join("\n");
}

function share(right: number, total: number): string {
  const [low, high] = wilson(right, total).map((bound) => Math.round(bound * 100));
  return `${right} of ${total} (${low}% to ${high}%)`;
}

/** A row for each label and a column for each choice, in the same order and numbered alike. */
function confusion(scores: Score[]): string[] {
  const labels = [...new Set(scores.map(({ labelled }) => labelled))].sort();
  const names = [...new Set([...labels, ...scores.map(({ chosen }) => chosen).sort()])];
  const row = (head: string, cells: (string | number)[]): string =>
    `  ${head.padEnd(20)}${cells.map((cell) => String(cell).padStart(6)).join("")}`;
  const count = (label: string, choice: string): number =>
    scores.filter(({ labelled, chosen }) => labelled === label && chosen === choice).length;

  const numbers = names.map((_name, at) => `(${at + 1})`);
  return [
    row("label \\ choice", numbers),
    ...names.map((label, at) => {
      const cells = names.map((choice) => count(label, choice) || ".");
      return row(`${numbers[at]} ${label}`, cells);
    }),
  ];
}
