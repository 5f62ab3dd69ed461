import { z } from "zod";
import { ToolError } from "#lib/patterns/mask-errors";
import type { Settings } from "./settings.ts";

export const OrderId = z.string().regex(/^O-\d{4}$/, "An order id looks like O-1873");

const Order = z.object({ order_id: z.string(), status: z.string(), total: z.string() });

/** Gives up after `timeoutMs`, and believes an answer only if its status and shape are right. */
export async function fetchOrder(
  { SHOP_API_URL, SHOP_API_KEY }: Settings,
  orderId: string,
  timeoutMs = 5_000,
): Promise<z.infer<typeof Order>> {
  // The signal covers the body too, which can stall after the headers have come.
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    const response = await fetch(`${SHOP_API_URL}/orders/${encodeURIComponent(orderId)}`, {
      headers: { "X-API-Key": SHOP_API_KEY },
      redirect: "manual",
      signal,
    });
    const body = await response.text();
    const type = response.headers.get("Content-Type") ?? "no content type";
    if (!type.includes("json") || (!response.ok && response.status !== 404)) {
      console.error(`GET /orders/${orderId} answered ${response.status}, ${type}`);
      throw new ToolError("The shop's API is not working. Try again later.");
    }
    if (response.status === 404) throw new ToolError(`There is no order ${orderId}. Check the id.`);
    return Order.parse(JSON.parse(body));
  } catch (error) {
    throw signal.aborted
      ? new ToolError("The shop did not answer in time. Try again later.")
      : error;
  }
}
