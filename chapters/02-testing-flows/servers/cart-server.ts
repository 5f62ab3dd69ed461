import { McpServer } from "@modelcontextprotocol/server";
import { maskErrors } from "#lib/patterns/mask-errors";
import { addItem, Cart, CartRef, checkout, createCart, NewItem, Order } from "./carts.ts";
import { registerNotes } from "./notes.ts";
import type { Store } from "./store.ts";

export function buildServer(store: Store): McpServer {
  const server = new McpServer({ name: "shop-carts", version: "0.1.0" });
  server.registerTool(
    "create_cart",
    { description: "Start an empty cart. It lasts until checkout.", outputSchema: Cart },
    maskErrors(() => ({ structuredContent: createCart(store) })),
  );
  server.registerTool(
    "add_item",
    { description: "Add one item to a cart.", inputSchema: NewItem, outputSchema: Cart },
    maskErrors((item) => ({ structuredContent: addItem(store, item) })),
  );
  server.registerTool(
    "checkout",
    { description: "Turn a cart into an order.", inputSchema: CartRef, outputSchema: Order },
    maskErrors((cart) => ({ structuredContent: checkout(store, cart) })),
  );
  registerNotes(server, store);
  return server;
}
