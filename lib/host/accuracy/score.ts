// Compares a model's first move with a ticket's label.
import { OrderId } from "../../server/inputs.ts";
import type { ParsedReply } from "../../patterns/parse-reply.ts";
import type { HostTool } from "../../patterns/toolbox.ts";
import type { LabelledTicket } from "./labelled-tickets.ts";

/** Stand where a tool's name would: the model answered, or its reply could not be used. */
export const NO_TOOL = "none";
export const UNUSABLE = "unusable";

export interface Score {
  ticket: string;
  labelled: string;
  chosen: string;
  /** The arguments that the model gave, or the fault in its reply. */
  detail: string;
  /** The tool is right, and so are its arguments. */
  rightArguments: boolean;
}

export function score(ticket: LabelledTicket, reply: ParsedReply, tools: HostTool[]): Score {
  const labelled = ticket.tool ?? NO_TOOL;
  const scored = (chosen: string, detail: string, same = true): Score => {
    const rightArguments = chosen === labelled && same;
    return { ticket: ticket.id, labelled, chosen, detail, rightArguments };
  };
  if (reply.kind === "answer") return scored(NO_TOOL, reply.text);
  if (reply.kind === "unusable") return scored(UNUSABLE, reply.fault);

  const [call] = reply.calls;
  if (!call?.ok) return scored(UNUSABLE, call?.fault ?? "empty");
  const chosen = tools.find((tool) => tool.name === call.name)?.definition.name ?? UNUSABLE;
  const same = sameArguments(call.arguments, ticket.arguments);
  return scored(chosen, JSON.stringify(call.arguments), same);
}

/** An extra argument is wrong too: an invented amount or filter changes the result. */
function sameArguments(given: Record<string, unknown>, labelled: Record<string, string>): boolean {
  return (
    Object.keys(given).length === Object.keys(labelled).length &&
    Object.entries(labelled).every(([name, wanted]) => {
      const value = given[name];
      return typeof value === "string" && asRead(name, value) === asRead(name, wanted);
    })
  );
}

/** Removes the differences that the shop itself ignores. */
function asRead(name: string, value: string): string {
  if (name === "order_id") return OrderId.safeParse(value).data ?? value;
  if (name === "amount") return /^\d+(\.\d\d?)?$/.test(value) ? Number(value).toFixed(2) : value;
  if (name === "customer_email") return value.trim().toLowerCase();
  if (name !== "product") return value;
  const words = value.trim().toLowerCase().split(/\s+/);
  return words.map((word) => word.replace(/(?<=\w{3})(es|s|e)$/, "")).join(" ");
}

/** The 95% Wilson interval for a proportion. Unlike p ± 2 errors, it holds up near 0 and 1. */
export function wilson(right: number, total: number): [low: number, high: number] {
  const z = 1.96;
  const centre = right + z ** 2 / 2;
  const spread = z * Math.sqrt((right * (total - right)) / total + z ** 2 / 4);
  const scale = total + z ** 2;
  return [Math.max(0, (centre - spread) / scale), Math.min(1, (centre + spread) / scale)];
}
