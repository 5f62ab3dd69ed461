import {
  type McpServer,
  ResourceNotFoundError,
  ResourceTemplate,
  type TextResourceContents,
} from "@modelcontextprotocol/server";
import { carryCompletionSignal, completionSignal } from "../../patterns/completion-signal.ts";
import type { ShopClient } from "../../shop/client.ts";
import { Order } from "../../shop/schemas.ts";
import { OrderId } from "../inputs.ts";
import { explainErrors } from "../shop-errors.ts";
import { asNotFound } from "./not-found.ts";

const SharedOrder = Order.omit({ card_last4: true });

export function registerOrders(server: McpServer, shop: ShopClient): void {
  carryCompletionSignal(server);
  server.registerResource(
    "order",
    new ResourceTemplate("shop://orders/{order_id}", {
      // There are too many orders to list.
      list: undefined,
      complete: { order_id: completeOrderId(shop) },
    }),
    { title: "An order, with its lines", mimeType: "application/json" },
    explainErrors(async (uri, { order_id }, ctx) => {
      // A template has no schema. Its variables are whatever the client put in the URI.
      const id = OrderId.safeParse(order_id).data;
      if (!id) throw new ResourceNotFoundError(uri.href, "An order's URI ends like /O-1873.");
      return { contents: [await readOrder(shop, id, ctx.mcpReq.signal)] };
    }),
  );
}

export async function readOrder(
  shop: ShopClient,
  id: string,
  signal: AbortSignal,
): Promise<TextResourceContents> {
  const uri = `shop://orders/${id}`;
  const order = await shop.order(id, signal).catch(asNotFound(uri));
  return { uri, mimeType: "application/json", text: JSON.stringify(SharedOrder.parse(order)) };
}

/** Suggests ids from the API, which knows which orders this caller may see. */
export function completeOrderId(shop: ShopClient): (typed: string) => Promise<string[]> {
  return explainErrors(async (typed: string) => {
    const digits = /^#?(?:o-?)?(\d{0,4})$/i.exec(typed.trim())?.[1];
    if (digits === undefined) return [];
    const search = { id_prefix: `O-${digits}`, limit: 100 };
    const page = await shop.searchOrders(search, completionSignal());
    // The SDK reports the array's length as the total, so a cut list would pass for the whole.
    return page.next_cursor ? [] : page.orders.map((order) => order.order_id).sort();
  });
}
