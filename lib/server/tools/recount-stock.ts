import type { McpServer, ServerContext } from "@modelcontextprotocol/server";
import { z } from "zod";
import type { ShopClient } from "../../shop/client.ts";
import type { ShelfCount } from "../../shop/schemas.ts";
import { explainErrors } from "../shop-errors.ts";

const Input = z.strictObject({});

export const Recount = z.object({ units: z.number(), out_of_stock: z.array(z.string()) });
export type Recount = z.infer<typeof Recount>;

export function registerRecountStock(server: McpServer, shop: ShopClient): void {
  server.registerTool(
    "recount_stock",
    {
      title: "Recount all stock",
      description:
        "Count every shelf in the warehouse, and list what has run out. It can be slow: " +
        "for one product, use check_stock.",
      inputSchema: Input,
      outputSchema: Recount,
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    explainErrors(async (_input, ctx) => ({
      structuredContent: await recount(shop, ctx.mcpReq.signal, (count) => report(count, ctx)),
    })),
  );
}

/** Counts shelf after shelf. An abort stops the request that is open, and starts no other. */
export async function recount(
  shop: ShopClient,
  signal: AbortSignal,
  onShelf: (count: ShelfCount) => Promise<void>,
): Promise<Recount> {
  const total: Recount = { units: 0, out_of_stock: [] };
  for (let shelf = 1; ; shelf++) {
    const count = await shop.countShelf(shelf, signal);
    total.units += count.units;
    total.out_of_stock.push(...count.out_of_stock);
    await onShelf(count);
    if (shelf >= count.shelves) return total;
  }
}

async function report({ shelf, shelves }: ShelfCount, ctx: ServerContext): Promise<void> {
  const progressToken = ctx.mcpReq._meta?.progressToken;
  // Progress goes only to a client that asked for it, and is still waiting. A token can be 0.
  if (progressToken === undefined || ctx.mcpReq.signal.aborted) return;
  await ctx.mcpReq.notify({
    method: "notifications/progress",
    params: { progressToken, progress: shelf, total: shelves, message: `Counted shelf ${shelf}` },
  });
}
