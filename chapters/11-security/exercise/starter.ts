// Exercise 11: put consent and a cap of 50.00 between the model and issue_refund.
import type { Client } from "@modelcontextprotocol/client";
import { textOf } from "#lib/patterns/results";

// printable(text), from "#lib/patterns/text", spells out control characters.

type Run = (name: string, args: Record<string, unknown>) => Promise<string>;

export function guardTicket(client: Client, _askUser: (question: string) => Promise<boolean>): Run {
  return async (name, args) => textOf(await client.callTool({ name, arguments: args }));
}
