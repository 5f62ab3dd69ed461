import { Hono } from "hono";
import { z } from "zod";
import { tryParseJson } from "../../patterns/json.ts";
import { LAST_DAY } from "../calendar.ts";
import { refundId } from "../generate.ts";
import { Euros, toCents, toEuros } from "../money.ts";
import type { RefundRecord, Shop } from "../records.ts";
import type { Refund, RefundQuote } from "../schemas.ts";
import { findOrder, OrderId, refundedCents } from "./orders.ts";
import { visibleRecords } from "./ownership.ts";
import { refuse, valid } from "./refuse.ts";

const Amount = Euros.regex(/[1-9]/, "A refund must be more than 0.00").describe(
  "Euros, such as 12.50",
);
export const QuoteQuery = z.strictObject({ order_id: OrderId, amount: Amount.optional() });
export const ListQuery = z.strictObject({ order_id: OrderId.optional() });
export const NewRefund = z.strictObject(
  { order_id: OrderId, amount: Amount, reason: z.string().trim().min(1).max(200) },
  "Send a JSON object with order_id, amount and reason, and nothing else",
);
export const IdempotencyKey = z
  .string("Send an Idempotency-Key header")
  .regex(/^[\w.:-]{1,128}$/, "An Idempotency-Key is 1 to 128 letters, digits or _ . : -");

/** `GET /refunds`, `GET /refunds/quote` and `POST /refunds`. */
export function refundRoutes(records: Shop): Hono {
  const issued = new Map<string, RefundRecord>();

  return new Hono()
    .get("/", (c) => {
      const { order_id } = valid(ListQuery, c.req.query());
      const refunds = visibleRecords(records, c).refunds.filter(
        ({ orderId }) => !order_id || orderId === order_id,
      );
      return c.json({ refunds: refunds.map(present) });
    })
    .get("/quote", (c) =>
      c.json(quote(visibleRecords(records, c), valid(QuoteQuery, c.req.query()))),
    )
    .post("/", async (c) => {
      const key = valid(IdempotencyKey, c.req.header("Idempotency-Key"));
      const request = valid(NewRefund, tryParseJson(await c.req.text()));

      // Nothing below awaits, so no other request can come between the checks and the write.
      const order = findOrder(visibleRecords(records, c), request.order_id);
      const asked = {
        orderId: order.id,
        amountCents: toCents(request.amount),
        reason: request.reason,
      };
      const earlier = issued.get(key);
      if (earlier) {
        if (earlier.orderId === asked.orderId && earlier.amountCents === asked.amountCents) {
          return c.json(present(earlier), 200);
        }
        refuse(409, "key_reused", "That Idempotency-Key was used for another refund.");
      }
      quote(records, request);
      const refund = { id: refundId(records.refunds.length + 1), ...asked, issuedOn: LAST_DAY };
      records.refunds.push(refund);
      issued.set(key, refund);
      return c.json(present(refund), 201);
    });
}

/** What a refund would come to, or a 409. Without an amount, it is all that is left. */
function quote(records: Shop, request: z.infer<typeof QuoteQuery>): RefundQuote {
  const order = findOrder(records, request.order_id);
  if (order.status === "cancelled") {
    refuse(409, "order_cancelled", `Order ${order.id} was cancelled, and never charged.`);
  }
  const refunded = refundedCents(records, order);
  const left = order.totalCents - refunded;
  const amount = request.amount === undefined ? left : toCents(request.amount);
  if (amount > left) {
    refuse(409, "refund_too_large", `Only ${toEuros(left)} of ${order.id} is left to refund.`);
  }
  return {
    order_id: order.id,
    total: toEuros(order.totalCents),
    refunded: toEuros(refunded),
    refundable: toEuros(left),
    amount: toEuros(amount),
  };
}

function present(refund: RefundRecord): Refund {
  return {
    refund_id: refund.id,
    order_id: refund.orderId,
    amount: toEuros(refund.amountCents),
    reason: refund.reason,
    issued_on: refund.issuedOn,
  };
}
