// What the card's buttons do. There is no DOM here, so the examples can run it without a browser.
import type { App } from "@modelcontextprotocol/ext-apps";
import { textOf } from "#lib/patterns/results";
import type { NewRefund } from "#lib/shop/client";
import { Refund, RefundQuote } from "#lib/shop/schemas";

// The host asks the user during this call, and a person can take longer than the usual 60 s.
const THINKING_MS = 600_000;

/** How much of the order is refunded, and how much can be. Only the view can call this tool. */
export async function balanceOf(app: App, order_id: string): Promise<RefundQuote> {
  const result = await app.callServerTool({ name: "get_balance", arguments: { order_id } });
  if (result.isError) throw new Error(textOf(result));
  return RefundQuote.parse(result.structuredContent);
}

/** Returns the refund once the user has confirmed it to the host, and the shop has paid it. */
export async function requestRefund(app: App, refund: NewRefund): Promise<Refund> {
  const call = { name: "issue_refund", arguments: { ...refund } };
  const result = await app.callServerTool(call, { timeout: THINKING_MS });
  if (result.isError) throw new Error(textOf(result));
  return Refund.parse(result.structuredContent);
}

/** Each update replaces the one before, so it lists all that the user has done. */
export async function tellModel(app: App, paid: Refund[]): Promise<void> {
  const lines = paid.map(
    ({ amount, order_id, refund_id }) =>
      `The user refunded ${amount} on ${order_id} (${refund_id}).`,
  );
  await app.updateModelContext({ content: [{ type: "text", text: lines.join("\n") }] });
}
