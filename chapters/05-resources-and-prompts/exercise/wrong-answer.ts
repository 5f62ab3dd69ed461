// A wrong answer to exercise 5, which the check must catch: it caches what a refund changes.
import { McpServer, ResourceTemplate } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const Refunds = z.object({
  refunds: z.array(z.object({ refund_id: z.string(), amount: z.string() })),
});

/** The JSON at a path of the shop's API, or undefined for a 404. */
async function get(path: string): Promise<unknown> {
  const response = await fetch(`${process.env.SHOP_API_URL}${path}`, {
    headers: { "X-API-Key": process.env.SHOP_API_KEY ?? "" },
    redirect: "manual",
    signal: AbortSignal.timeout(5_000),
  });
  if (response.status === 404) return undefined;
  if (!response.ok) throw new Error(`The shop's API answered ${response.status}.`);
  return response.json();
}

/** An order's refunds, as JSON text. The API has an empty list for an unknown order too. */
async function refundsOf(orderId: string): Promise<string> {
  const query = new URLSearchParams({ order_id: orderId }).toString();
  return JSON.stringify(Refunds.parse(await get(`/refunds?${query}`)));
}

serveStdio(() => {
  const server = new McpServer({ name: "shop-refund-history", version: "0.1.0" });
  server.registerResource(
    "refunds",
    new ResourceTemplate("shop://orders/{order_id}/refunds", { list: undefined }),
    { cacheHint: { ttlMs: 3_600_000, cacheScope: "private" } },
    async (uri, { order_id }) => ({
      contents: [
        { uri: uri.href, mimeType: "application/json", text: await refundsOf(String(order_id)) },
      ],
    }),
  );
  return server;
});
