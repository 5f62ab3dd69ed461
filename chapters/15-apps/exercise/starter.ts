// Exercise 15: give show_stock a view, and give the view a tool of its own.
import { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { explainErrors } from "#lib/server/shop-errors";
import type { ShopClient } from "#lib/shop/client";

// You will want registerAppTool, registerAppResource and RESOURCE_MIME_TYPE, from
// "@modelcontextprotocol/ext-apps/server".

export const PAGE = '<!doctype html><img alt="" src="https://images.fernhill.example/shelf.png">';
const inputSchema = z.object({ sku: z.string().regex(/^[KG]-\d{3}$/) });

export function buildServer(shop: ShopClient): McpServer {
  const server = new McpServer({ name: "shop-stock-card", version: "0.1.0" });
  server.registerTool(
    "show_stock",
    { description: "Show the user a product's stock, by its SKU, such as K-101.", inputSchema },
    explainErrors(async ({ sku }, ctx) => {
      const level = await shop.stock(sku, ctx.mcpReq.signal);
      return { content: [{ type: "text", text: level.name }] };
    }),
  );
  return server;
}
