// How a server's question reaches the person at the host. No model is involved.
import type { Client, ElicitResult } from "@modelcontextprotocol/client";
import pLimit from "p-limit";
import { fillForm, type Form, type Prompt } from "./fill-form.ts";
import { labelOf } from "./form-fields.ts";
import { whileUserThinks } from "./server-time.ts";
import { printable } from "./text.ts";

/** Asks a person a yes-or-no question. The question is already safe to print. */
export type AskUser = (question: string) => Promise<boolean>;

/** Puts each of a server's forms to the user, field by field. */
export function passFormsToUser(client: Client, label: string, prompt: Prompt): void {
  onForm(client, label, (form, signal) => fillForm(form, prompt, signal));
}

/** For a host that can ask only yes or no. It shows a form of one box, and declines any other. */
export function passQuestionsToUser(
  client: Client,
  label: string,
  ask: (question: string) => Promise<boolean | "cancel">,
): void {
  onForm(client, label, async ({ message, requestedSchema }) => {
    const [first, another] = Object.entries(requestedSchema.properties);
    if (first?.[1].type !== "boolean" || another) return { action: "decline" };

    const [name, field] = first;
    const answer = await ask(`${printable(message)}\nYes ticks: ${labelOf(name, field)}`);
    if (answer === "cancel") return { action: "cancel" };
    return answer ? { action: "accept", content: { [name]: true } } : { action: "decline" };
  });
}

/** Says which server asks, shows one form at a time, and stops the server's clock meanwhile. */
function onForm(
  client: Client,
  label: string,
  show: (form: Form, signal: AbortSignal) => Promise<ElicitResult>,
): void {
  const inTurn = pLimit(1);
  client.setRequestHandler("elicitation/create", async ({ params }, ctx) => {
    if (params.mode === "url") return { action: "decline" };
    const form = { ...params, message: `The ${label} server asks: ${params.message}` };
    return whileUserThinks(client, () => inTurn(() => show(form, ctx.mcpReq.signal)));
  });
}
