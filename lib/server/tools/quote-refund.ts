import type { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import type { ShopClient } from "../../shop/client.ts";
import { RefundQuote } from "../../shop/schemas.ts";
import { Amount, optional, OrderId } from "../inputs.ts";
import { explainErrors } from "../shop-errors.ts";

const Input = z.strictObject({
  order_id: OrderId,
  amount: optional(Amount).describe("Euros. Leave it out to quote all that is left to refund"),
});

export function registerQuoteRefund(server: McpServer, shop: ShopClient): void {
  server.registerTool(
    "quote_refund",
    {
      title: "Quote a refund",
      description:
        "Work out how much of an order can be refunded. It pays nothing. Use it when a " +
        "customer wants money back or wants to return an order.",
      inputSchema: Input,
      outputSchema: RefundQuote,
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    explainErrors(async (request, ctx) => ({
      structuredContent: await shop.quoteRefund(request, ctx.mcpReq.signal),
    })),
  );
}
