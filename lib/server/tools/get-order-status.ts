import type { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import type { ShopClient } from "../../shop/client.ts";
import { OrderStatus } from "../../shop/schemas.ts";
import { OrderId } from "../inputs.ts";
import { explainErrors } from "../shop-errors.ts";

const Input = z.strictObject({ order_id: OrderId });

const Output = z.object({
  order_id: z.string(),
  status: OrderStatus,
  placed_on: z.string(),
  shipped_on: z.string().nullable(),
  delivered_on: z.string().nullable(),
  tracking_number: z.string().nullable(),
  total: z.string(),
  items: z.array(z.string()),
});

export function registerGetOrderStatus(server: McpServer, shop: ShopClient): void {
  server.registerTool(
    "get_order_status",
    {
      title: "Get an order's status",
      description:
        "Look up one order by its id. Use it when a customer gives an order number and asks " +
        "where the order is or what has happened to it.",
      inputSchema: Input,
      outputSchema: Output,
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    explainErrors(async ({ order_id }, ctx) => {
      const order = await shop.order(order_id, ctx.mcpReq.signal);
      const items = order.lines.map((line) => `${line.quantity} x ${line.name}`);
      // Parsing keeps only the declared fields. The SDK would send the others too.
      return { structuredContent: Output.parse({ ...order, items }) };
    }),
  );
}
