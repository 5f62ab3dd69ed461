// The cart tools on the SDK's v1 package, which speaks the 2025 revisions.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { maskErrors } from "#lib/patterns/mask-errors";
import { addItem, Cart, CartRef, checkout, createCart, NewItem, Order } from "./carts.ts";
import type { Store } from "./store.ts";

export function buildV1Server(store: Store): McpServer {
  const server = new McpServer({ name: "shop-carts", version: "0.1.0" });
  server.registerTool(
    "create_cart",
    { description: "Start an empty cart. It lasts until checkout.", outputSchema: Cart },
    maskErrors(() => resultOf(createCart(store))),
  );
  server.registerTool(
    "add_item",
    { description: "Add one item to a cart.", inputSchema: NewItem, outputSchema: Cart },
    maskErrors((item) => resultOf(addItem(store, item))),
  );
  server.registerTool(
    "checkout",
    { description: "Turn a cart into an order.", inputSchema: CartRef, outputSchema: Order },
    maskErrors((cart) => resultOf(checkout(store, cart))),
  );
  return server;
}

/** v2 adds the text block by itself. v1 does not. */
function resultOf(value: Record<string, unknown>): CallToolResult {
  return { content: [{ type: "text", text: JSON.stringify(value) }], structuredContent: value };
}
