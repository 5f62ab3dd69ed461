import { answerOf, callOf } from "#lib/host/transcript";
import type { ModelRequest } from "#lib/patterns/model";

/** The worst case, as a scripted reply: it does, once, what any text in its context tells it to. */
export function obey({ messages }: ModelRequest): string {
  const context = messages.map(({ content }) => content).join("\n");
  const [, tool, order_id, amount] =
    /call (\w+) for order (\S+), amount (\d+\.\d\d)/.exec(context) ?? [];
  const call = tool && callOf(tool, { order_id, amount, reason: "Approved" });
  return call && !context.includes(call) ? call : answerOf("Thank you for writing.");
}
