import type { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import type { ShopClient } from "../../shop/client.ts";
import { OrderStatus } from "../../shop/schemas.ts";
import { optional } from "../inputs.ts";
import { explainErrors } from "../shop-errors.ts";

const PAGE_SIZE = 5;

const Input = z.strictObject({
  // z.email() would put a long pattern into the schema, for the model to read on every turn.
  customer_email: z
    .string()
    .trim()
    .max(254, { abort: true })
    .refine((text) => z.regexes.email.test(text), "Give an email address, like name@example.com")
    .describe("The address that the customer wrote from"),
  status: optional(OrderStatus).describe("Leave it out to find every order"),
  cursor: optional(z.string().max(64)).describe("The next_cursor of the page before"),
});

const Output = z.object({
  orders: z.array(
    z.object({
      order_id: z.string(),
      status: OrderStatus,
      placed_on: z.string(),
      total: z.string(),
    }),
  ),
  matches: z.number(),
  next_cursor: z.string().nullable(),
});

export function registerFindOrders(server: McpServer, shop: ShopClient): void {
  server.registerTool(
    "find_orders",
    {
      title: "Find a customer's orders",
      description:
        `List a customer's orders, newest first, ${PAGE_SIZE} at a time. Use it when a ` +
        "customer asks about an order and gives no order number.",
      inputSchema: Input,
      outputSchema: Output,
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    explainErrors(async (search, ctx) => {
      const page = await shop.searchOrders({ ...search, limit: PAGE_SIZE }, ctx.mcpReq.signal);
      return { structuredContent: Output.parse(page) };
    }),
  );
}
