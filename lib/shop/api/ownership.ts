// A caller with the key is staff, unless X-Customer-Id says whom it has verified and acts for.
import type { Context, Next } from "hono";
import type { Shop } from "../records.ts";
import { refuse } from "./refuse.ts";

/** The records that the caller may see. To a customer, someone else's order does not exist. */
export function visibleRecords(records: Shop, c: Context): Shop {
  const customerId = c.req.header("X-Customer-Id");
  if (customerId === undefined) return records;

  const orders = new Map(
    [...records.orders].filter(([, order]) => order.customerId === customerId),
  );
  return {
    ...records,
    orders,
    refunds: records.refunds.filter(({ orderId }) => orders.has(orderId)),
  };
}

export async function staffOnly(c: Context, next: Next): Promise<void> {
  if (c.req.header("X-Customer-Id") !== undefined) {
    refuse(403, "staff_only", "Only the shop's staff can do that.");
  }
  await next();
}
