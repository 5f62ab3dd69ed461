import type { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import type { ShopClient } from "../../shop/client.ts";
import { StockLevel } from "../../shop/schemas.ts";
import { explainErrors } from "../shop-errors.ts";
import { ToolError } from "../../patterns/mask-errors.ts";

const MAX_PRODUCTS = 5;

const Input = z.strictObject({
  product: z.string().trim().min(2).max(100).describe("A product's name, such as rolling pin"),
});

const Output = z.object({ products: z.array(StockLevel), matches: z.number() });

export function registerCheckStock(server: McpServer, shop: ShopClient): void {
  server.registerTool(
    "check_stock",
    {
      title: "Check stock",
      description:
        "Find a product by name, with its price and the number in stock. Use it when a " +
        "customer asks whether the shop has something.",
      inputSchema: Input,
      outputSchema: Output,
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    explainErrors(async ({ product }, ctx) => {
      const found = await shop.searchStock(product, ctx.mcpReq.signal);
      if (found.length === 0) {
        throw new ToolError("No product has all of those words in its name. Try only the noun.");
      }
      return {
        structuredContent: { products: found.slice(0, MAX_PRODUCTS), matches: found.length },
      };
    }),
  );
}
