import { Hono } from "hono";
import { z } from "zod";
import { toEuros } from "../money.ts";
import type { OrderRecord, Shop } from "../records.ts";
import { type Order, type OrderPage, OrderStatus } from "../schemas.ts";
import { visibleRecords } from "./ownership.ts";
import { refuse, valid } from "./refuse.ts";

export const OrderId = z
  .string()
  .regex(/^O-\d{4}$/, "An order id looks like O-1873")
  .describe("Such as O-1873");

export const Search = z.strictObject({
  customer_email: z.email().max(254).optional(),
  status: OrderStatus.optional(),
  id_prefix: z.string().max(16).default(""),
  limit: z.coerce.number().int().min(1).max(100).default(20),
  cursor: z.string().max(64).optional(),
});

/** `GET /orders` and `GET /orders/{order_id}`. */
export function orderRoutes(records: Shop): Hono {
  return new Hono()
    .get("/", (c) => c.json(search(visibleRecords(records, c), valid(Search, c.req.query()))))
    .get("/:id", (c) => {
      const order = findOrder(visibleRecords(records, c), valid(OrderId, c.req.param("id")));
      return c.json(present(records, order));
    });
}

/** The order with this id, or a 404. */
export function findOrder(records: Shop, id: string): OrderRecord {
  return records.orders.get(id) ?? refuse(404, "order_not_found", `There is no order ${id}.`);
}

/** How much of an order has been paid back. */
export function refundedCents(records: Shop, order: OrderRecord): number {
  return records.refunds
    .filter((refund) => refund.orderId === order.id)
    .reduce((sum, refund) => sum + refund.amountCents, 0);
}

function search(records: Shop, query: z.infer<typeof Search>): OrderPage {
  const email = query.customer_email?.toLowerCase();
  const customer = records.customers.find((candidate) => candidate.email === email);
  const matches = [...records.orders.values()]
    .filter((order) => email === undefined || order.customerId === customer?.id)
    .filter((order) => order.id.startsWith(query.id_prefix))
    .filter((order) => query.status === undefined || order.status === query.status);

  // A cursor names the first order of its page, so a new order never shifts the pages.
  const start = query.cursor ? matches.findIndex((order) => cursorOf(order) === query.cursor) : 0;
  if (start < 0) refuse(400, "bad_cursor", "That cursor is not from this search.");
  const next = matches[start + query.limit];
  return {
    orders: matches.slice(start, start + query.limit).map((order) => present(records, order)),
    matches: matches.length,
    next_cursor: next ? cursorOf(next) : null,
  };
}

function cursorOf(order: OrderRecord): string {
  return Buffer.from(order.id).toString("base64url");
}

function present(records: Shop, order: OrderRecord): Order {
  return {
    order_id: order.id,
    customer_id: order.customerId,
    status: order.status,
    placed_on: order.placedOn,
    shipped_on: order.shippedOn,
    delivered_on: order.deliveredOn,
    tracking_number: order.trackingNumber,
    lines: order.lines.map(({ unitPriceCents, ...line }) => ({
      ...line,
      unit_price: toEuros(unitPriceCents),
    })),
    shipping: toEuros(order.shippingCents),
    total: toEuros(order.totalCents),
    refunded: toEuros(refundedCents(records, order)),
    card_last4: order.cardLast4,
  };
}
