// Starts the shop's HTTP API and calls it, with no MCP yet. This is the system that we will wrap.
import { startShopApi } from "#lib/shop/api";
import { SHOP_SEED } from "#lib/shop/generate";
import { Order, Refusal } from "#lib/shop/schemas";
import { loadTickets } from "#lib/shop/tickets";

await using api = await startShopApi();

console.log(`seed: ${SHOP_SEED}`);
console.log(`customers: ${api.records.customers.length}`);
console.log(`products: ${api.records.products.length}`);
console.log(`orders: ${api.records.orders.size}`);
console.log(`refunds: ${api.records.refunds.length}`);
console.log(`tickets: ${loadTickets().length}`);

async function get(path: string, headers: Record<string, string>): Promise<void> {
  const response = await fetch(api.url + path, { headers });
  const body: unknown = await response.json();

  console.log(`\nGET ${path}, headers: ${Object.keys(headers).join(", ") || "none"}`);
  console.log(`  status: ${response.status}`);
  if (response.ok) {
    const order = Order.parse(body);
    console.log(`  order: ${order.status} on ${order.shipped_on}, total ${order.total}`);
    console.log(`  fields: ${Object.keys(order).length}`);
  } else {
    console.log(`  reason: ${Refusal.parse(body).reason}`);
  }
}

await get("/orders/O-2476", { "X-API-Key": api.key });
await get("/orders/O-2476", {});
await get("/orders/O-7144", { "X-API-Key": api.key });
