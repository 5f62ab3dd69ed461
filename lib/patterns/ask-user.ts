// The person at the host, and how a server's question reaches them.
import type { Client } from "@modelcontextprotocol/client";
import { printable } from "./text.ts";

/** Asks a person a yes-or-no question. The question is already safe to print. */
export type AskUser = (question: string) => Promise<boolean>;

/** Puts a server's yes-or-no forms to the user, and declines any other. No model is involved. */
export function passQuestionsToUser(client: Client, label: string, ask: AskUser): void {
  client.setRequestHandler("elicitation/create", async ({ params }) => {
    if (params.mode === "url") return { action: "decline" };
    const [field, another] = Object.entries(params.requestedSchema.properties);
    if (field?.[1].type !== "boolean" || another) return { action: "decline" };

    const yes = await ask(`The ${label} server asks: ${printable(params.message)}`);
    return yes ? { action: "accept", content: { [field[0]]: true } } : { action: "decline" };
  });
}
