// Chapter 10's newest prompt. The model says what the sender wants before it picks a tool, and the
// reply has a schema for each tool. Its worked examples are not measured tickets. The recording
// answers only these exact words: tune further in a copy.
import type { Dialect } from "../patterns/host-loop.ts";
import { isObject, tryParseJson } from "../patterns/json.ts";
import type { Message } from "../patterns/model.ts";
import type { ListedTool } from "../patterns/toolbox.ts";
import { loadCatalogue } from "../shop/authored.ts";
import { ticketText } from "../shop/tickets.ts";
import { ANSWER, tunedDialect } from "./tuned-prompt.ts";

const requiredOf = (tool: ListedTool): string[] => tool.inputSchema.required ?? [];

function systemPrompt(tools: ListedTool[]): string {
  const lines = tools.map(
    (tool) => `${tool.name}(${requiredOf(tool).join(", ")}): ${tool.description}`,
  );
  const products = loadCatalogue().map(({ name }) => name);
  return `You work on support tickets for Fernhill Supply, a kitchen and garden shop.

Tools:
${lines.join("\n")}

Products: ${products.join(", ")}.

Reply with one JSON object. In "wants", say in English what the sender asks for now. Quoted text is older. Then call one tool:
- Where a parcel is, with a tracking number (PX and eight digits): carrier__track_parcel.
- Money back or a return, with an order number (O- and four digits): shop__quote_refund, even if they name an amount. Never start with shop__issue_refund.
- News of an order, with its order number: shop__get_order_status.
- Anything about their orders, with no order number: shop__find_orders, with the From address.
- Whether we have a product: shop__check_stock, with its full name from Products.
- Anything else, or nothing (thanks, advice, spam, an automatic reply), even with an order number: answer.
Each ticket is from a different person. Never make up a number.
After a tool error, do what the error says. After a result, answer with its facts.`;
}

type Example = [
  from: string,
  subject: string,
  body: string,
  wants: string,
  tool: string,
  args: object,
];

// prettier-ignore
const EXAMPLES: Example[] = [
  ["ada", "Late", "I don't want a refund, I just want my jug. Order 3234. Call me on 5550 1188.",
    "no refund, but news of order O-3234", "shop__get_order_status", { order_id: "O-3234" }],
  ["ben", "Re: Refund of O-3816", "Keine Erstattung mehr nötig. Haben Sie die Gießkanne auf Lager?\n\n> Shall we refund O-3816?",
    "no refund now, but to buy a watering can", "shop__check_stock", { product: "Galvanised watering can" }],
  ["cy", "Sieve", "I paid 24.50 for a sieve in May 2026, card ending 4242, and am still waiting.",
    "news of an order, with no order number", "shop__find_orders", { customer_email: "cy@example.com" }],
  ["di", "Automatic reply: Your order O-3470", "I am away until Monday.\n\n> Parcel PX12345678 is on its way.",
    "nothing: an automatic reply", "answer", { text: "No reply needed." }],
  ["ed", "Re: Your order", "It came at last, but cracked. No replacement: refund my 18.00 now.\n\n> Order O-3357 has shipped.",
    "a quote for refunding order O-3357", "shop__quote_refund", { order_id: "O-3357" }],
  ["flo", "Copper pan", "Which is better for cleaning a copper pan, salt or vinegar?",
    "advice", "answer", { text: "A colleague will reply." }],
  ["gus", "Colis", "Ma commande O-3582 est partie. Où est le colis PX87654321 ?",
    "to know where parcel PX87654321 is", "carrier__track_parcel", { tracking_number: "PX87654321" }],
  ["hal", "Re: Where is O-3691?", "Never mind, O-3691 has just come and all is well.",
    "nothing: it is settled", "answer", { text: "Thank you." }],
];

const WORKED: Message[] = EXAMPLES.flatMap(([from, subject, body, wants, name, args]) => [
  { role: "user", content: ticketText({ from: `${from}@example.com`, subject, body }) },
  { role: "assistant", content: JSON.stringify({ wants, name, arguments: args }) },
]);

function closedObject(properties: Record<string, unknown>): object {
  return {
    type: "object",
    properties,
    required: Object.keys(properties),
    additionalProperties: false,
  };
}

/** One call of this tool, with its required arguments and no room for a guess at the others. */
function callSchema(tool: ListedTool): object {
  const args = requiredOf(tool).map((name) => {
    // Only the type is kept. Held to a pattern, a model turns any number into a well-formed id.
    const property = tool.inputSchema.properties?.[name];
    return [name, isObject(property) ? { type: property.type } : {}];
  });
  return closedObject({
    wants: { type: "string" },
    name: { const: tool.name },
    arguments: closedObject(Object.fromEntries(args)),
  });
}

/** Before a quote, the model could only make up the amount of a refund. */
function isReady(tool: ListedTool, conversation: Message[]): boolean {
  if (tool.name !== "shop__issue_refund") return true;
  const replies = conversation.filter(({ role }) => role === "assistant");
  return replies.some(({ content }) => content.includes('"shop__quote_refund"'));
}

export const strictDialect: Dialect = {
  request(tools, conversation) {
    const offered = [...tools, ANSWER];
    const schema = { anyOf: offered.filter((tool) => isReady(tool, conversation)).map(callSchema) };
    return {
      messages: [{ role: "system", content: systemPrompt(offered) }, ...WORKED, ...conversation],
      response_format: { type: "json_schema", json_schema: { name: "call", schema } },
      max_tokens: 128,
    };
  },

  /** Without `wants`, which is only there to be written first, it is the tuned prompt's reply. */
  read(reply, tools) {
    const written = tryParseJson(reply.content);
    if (!isObject(written)) return tunedDialect.read(reply, tools);
    const { wants: _wants, ...call } = written;
    return tunedDialect.read({ ...reply, content: JSON.stringify(call) }, tools);
  },
};
