// Exercise 5: offer an order's refunds as a resource, and add a prompt that embeds it.
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

// You will also want maskErrors from "#lib/patterns/mask-errors".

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
export async function refundsOf(orderId: string): Promise<string> {
  const query = new URLSearchParams({ order_id: orderId }).toString();
  return JSON.stringify(Refunds.parse(await get(`/refunds?${query}`)));
}

function buildServer(): McpServer {
  const server = new McpServer({ name: "shop-refund-history", version: "0.1.0" });
  // Register the template shop://orders/{order_id}/refunds and the prompt explain_refunds here.
  return server;
}

serveStdio(buildServer);
