// What the examples of chapters 10 and 11 print, and how they write a scripted call.
import { printable, shorten } from "../patterns/text.ts";

/** Prints one step. Tickets, replies and results are outside text, so they are made printable. */
export function show(label: string, text: string): void {
  console.log(`  ${label}: ${printable(shorten(text, 400))}`);
}

/** A reply that calls one tool, for a `ScriptedModel`. */
export function callOf(name: string, args: Record<string, unknown>): string {
  return JSON.stringify({ name, arguments: args });
}

/** A reply that answers the customer in the tuned dialect, for a `ScriptedModel`. */
export function answerOf(text: string): string {
  return callOf("answer", { text });
}
