// The server that exercise 2 tests, with the bugs that its check plants. Reading on spoils it.
import { randomUUID } from "node:crypto";
import { McpServer, ResourceNotFoundError, ResourceTemplate } from "@modelcontextprotocol/server";
import { z } from "zod";
import { maskErrors, ToolError } from "#lib/patterns/mask-errors";
import { Euros, toCents, toEuros } from "#lib/shop/money";

export type Bug =
  | "forgets earlier spending"
  | "stale resource"
  | "allows overspending"
  | "charges for a refusal"
  | "spends from the newest card";

interface Card {
  issued: number;
  balance: number;
}

const Balance = z.object({ card_id: z.string(), balance: z.string() });

/** Returns a factory of servers that share one new, empty set of cards. */
export function giftCards(bug?: Bug): () => McpServer {
  const cards = new Map<string, Card>();

  function issue(cents: number): z.infer<typeof Balance> {
    const card_id = `card-${randomUUID()}`;
    cards.set(card_id, { issued: cents, balance: cents });
    return { card_id, balance: toEuros(cents) };
  }

  function spend(card_id: string, cents: number): z.infer<typeof Balance> {
    const named = cards.get(card_id);
    const card = bug === "spends from the newest card" ? [...cards.values()].at(-1) : named;
    if (!named || !card) throw new ToolError("There is no such card.");

    const available = bug === "forgets earlier spending" ? card.issued : card.balance;
    if (cents > available && bug !== "allows overspending") {
      if (bug === "charges for a refusal") card.balance = 0;
      throw new ToolError(`The card holds only ${toEuros(available)}.`);
    }
    card.balance = Math.max(0, available - cents);
    return { card_id, balance: toEuros(card.balance) };
  }

  return () => {
    const server = new McpServer({ name: "shop-gift-cards", version: "0.1.0" });
    server.registerTool(
      "issue_card",
      { inputSchema: z.object({ amount: Euros }), outputSchema: Balance },
      maskErrors(({ amount }) => ({ structuredContent: issue(toCents(amount)) })),
    );
    server.registerTool(
      "spend",
      { inputSchema: z.object({ card_id: z.string(), amount: Euros }), outputSchema: Balance },
      maskErrors(({ card_id, amount }) => ({ structuredContent: spend(card_id, toCents(amount)) })),
    );
    server.registerResource(
      "card",
      new ResourceTemplate("card://{card_id}", { list: undefined }),
      { mimeType: "text/plain" },
      maskErrors((uri, { card_id }) => {
        const card = cards.get(String(card_id));
        if (!card) throw new ResourceNotFoundError(uri.href);
        const text = toEuros(bug === "stale resource" ? card.issued : card.balance);
        return { contents: [{ uri: uri.href, mimeType: "text/plain", text }] };
      }),
    );
    return server;
  };
}
