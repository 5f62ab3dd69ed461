// What the examples of chapters 10 and 11 print, and how they write a scripted call.
import type { ModelReply } from "../patterns/model.ts";
import { printable, shorten } from "../patterns/text.ts";

/** Prints one step. Tickets, replies and results are outside text, so they are made printable. */
export function show(label: string, text: string): void {
  console.log(`  ${label}: ${printable(shorten(text, 400))}`);
}

/** A reply with one of `tool_calls` for each JSON text of arguments, for a `ScriptedModel`. */
export function nativeCallsOf(name: string, ...argumentTexts: string[]): ModelReply {
  const tool_calls = argumentTexts.map((text) => ({ function: { name, arguments: text } }));
  return { content: "", finish_reason: "tool_calls", tool_calls };
}

/** A reply that calls one tool in its text, for a `ScriptedModel`. */
export function callOf(name: string, args: Record<string, unknown>): string {
  return JSON.stringify({ name, arguments: args });
}

/** A reply that answers the customer as the tuned prompt asks, for a `ScriptedModel`. */
export function answerOf(text: string): string {
  return callOf("answer", { text });
}
