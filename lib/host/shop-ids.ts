// The shop's ids, however a customer types them. The recording holds each `advice` word for word.
import type { IdKind } from "../patterns/known-ids.ts";

const all = (text: string, pattern: RegExp): string[] => text.match(pattern) ?? [];

export const SHOP_IDS: Record<string, IdKind> = {
  order_id: {
    // Four digits, perhaps after a 0 typed for the O, that are not part of a longer number or a date.
    find: (text) => all(text, /(?<!\d[./-]?)(?:0-?)?\d{4}(?![./-]?\d)/g).map((id) => id.slice(-4)),
    advice: "With no order number, call shop__find_orders with the From address",
  },
  tracking_number: {
    find: (text) => all(text, /PX(?:[ -]?\d){8}(?!\d)/gi).map((id) => id.replace(/\D/g, "")),
    advice: "With no tracking number, call shop__get_order_status or shop__find_orders",
  },
  customer_email: {
    find: (text) => all(text.toLowerCase(), /[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+/g),
    advice: "Use the From address",
  },
};
