// Tickets with the call that each one needs. docs/labelled-tickets.md describes a reader's file.
import type { Tool } from "@modelcontextprotocol/client";
import { z } from "zod";
import { parseJson, readUserFile } from "../../system/json-file.ts";
import { loadLabels, loadTickets } from "../../shop/tickets.ts";
import { printable } from "../../patterns/text.ts";
import { UsageError } from "../../system/usage-error.ts";

const MAX_TICKETS = 10_000;
const MAX_LINE_LENGTH = 16_384;

export interface LabelledTicket {
  id: string;
  from: string;
  subject: string;
  body: string;
  /** The name that the server gives the tool, or null when the ticket needs none. */
  tool: string | null;
  arguments: Record<string, string>;
}

/** One half of the shop's own tickets. */
export function shopTickets(half: "tuning" | "held-out"): LabelledTicket[] {
  const labels = new Map(loadLabels(half).map((label) => [label.ticket, label]));
  return loadTickets([...labels.keys()]).flatMap((ticket) => {
    const label = labels.get(ticket.id);
    return label ? [{ ...ticket, tool: label.tool, arguments: label.arguments }] : [];
  });
}

/** Reads a whole file before any model is asked, and names the line of a bad record. */
export function readLabelledTickets(file: string, tools: Tool[]): LabelledTicket[] {
  const refuse = (why: string): Error => new UsageError(printable(`${file}${why}`));
  const lines = readUserFile(file).split("\n");
  const schema = recordFor(tools);
  const tickets: LabelledTicket[] = [];

  for (const [index, text] of lines.entries()) {
    const line = index + 1;
    if (text.trim() === "") continue;
    if (text.length > MAX_LINE_LENGTH) throw refuse(`:${line}: over ${MAX_LINE_LENGTH} characters`);
    if (tickets.length === MAX_TICKETS) throw refuse(`:${line}: over ${MAX_TICKETS} tickets`);
    if (!/^\{.*\}$/s.test(text.trim())) {
      throw refuse(`:${line}: write each ticket as one JSON object, on a line of its own`);
    }
    const record = parseJson(text.trim(), schema, `${file}:${line}`);
    tickets.push({ ...record, id: String(record.id ?? `line ${line}`) });
  }
  if (tickets.length === 0) throw refuse(" holds no tickets.");
  return tickets;
}

type Written = Omit<LabelledTicket, "id"> & { id?: string | number | null };

/** A label that no call could match would count as the model's miss, so it is refused. */
function recordFor(tools: Tool[]): z.ZodType<Written> {
  const names = tools.map((tool) => tool.name);
  const text = z.string().nullish();
  return z
    .object({
      id: z.union([z.string(), z.number()]).nullish(),
      from: text.transform((given) => given ?? ""),
      subject: text.transform((given) => given ?? ""),
      body: z.string("must be the ticket's text").trim().min(1, "must not be empty"),
      tool: z.enum(names, `must be null, or one of ${names.join(", ")}`).nullable(),
      arguments: z
        .record(z.string(), z.string("must be a string").trim())
        .nullish()
        .transform((given) => given ?? {}),
    })
    .superRefine((record, ctx) => {
      const schema = tools.find((tool) => tool.name === record.tool)?.inputSchema;
      const given = Object.keys(record.arguments);
      const wrong = (message: string): void =>
        ctx.addIssue({ code: "custom", path: ["arguments"], message });
      for (const name of schema?.required ?? []) {
        if (!given.includes(name)) wrong(`${record.tool} needs ${name}`);
      }
      for (const name of given) {
        if (Object.hasOwn(schema?.properties ?? {}, name)) continue;
        wrong(`${record.tool ?? "a ticket with no tool"} takes no ${name}`);
      }
    });
}
