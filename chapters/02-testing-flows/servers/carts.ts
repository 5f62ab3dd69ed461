// The schemas and handlers of the cart tools: plain functions, which either SDK can serve.
import { z } from "zod";
import { ToolError } from "#lib/patterns/mask-errors";
import { toEuros } from "#lib/shop/money";
import type { Store } from "./store.ts";

export const CartRef = z.object({ cart_id: z.string().describe("The id from create_cart") });
export const NewItem = CartRef.extend({ sku: z.string().describe("A SKU, such as gift-box") });
export const Cart = z.object({ cart_id: z.string(), skus: z.array(z.string()), total: z.string() });
export const Order = z.object({ order_id: z.string(), status: z.string(), total: z.string() });

export function createCart(store: Store): z.infer<typeof Cart> {
  const cart_id = store.newId("cart");
  store.carts.set(cart_id, []);
  return { cart_id, skus: [], total: totalOf(store, []) };
}

export function addItem(store: Store, item: z.infer<typeof NewItem>): z.infer<typeof Cart> {
  const { cart_id, sku } = item;
  const skus = [...skusIn(store, cart_id), sku];
  const total = totalOf(store, skus);
  store.carts.set(cart_id, skus);
  return { cart_id, skus, total };
}

export function checkout(store: Store, cart: z.infer<typeof CartRef>): z.infer<typeof Order> {
  const skus = skusIn(store, cart.cart_id);
  if (skus.length === 0) throw new ToolError("The cart is empty. Call add_item first.");
  const total = totalOf(store, skus);
  store.carts.delete(cart.cart_id);
  return { order_id: store.newId("order"), status: "confirmed", total };
}

function skusIn(store: Store, cartId: string): string[] {
  const skus = store.carts.get(cartId);
  if (!skus) throw new ToolError("There is no such cart. Call create_cart for a new one.");
  return skus;
}

function totalOf({ prices }: Store, skus: string[]): string {
  let cents = 0;
  for (const sku of skus) {
    const price = prices.get(sku);
    if (price === undefined) throw new ToolError(`Choose from ${[...prices.keys()].join(", ")}.`);
    cents += price;
  }
  return toEuros(cents);
}
