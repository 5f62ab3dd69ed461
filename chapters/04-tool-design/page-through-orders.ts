// Follows find_orders' cursor through a regular customer's orders, then sends a cursor that the
// server never gave.
import { z } from "zod";
import { connectInProcess } from "#lib/in-process";
import { textOf } from "#lib/patterns/results";
import { buildServer } from "#lib/server/build-server";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";

const Page = z.object({
  orders: z.array(z.object({ order_id: z.string() })),
  matches: z.number(),
  next_cursor: z.string().nullable(),
});

await using api = await startShopApi();
const services = createServices(api.env);
await using client = await connectInProcess(() => buildServer(services));

const customer_email = "hugo.okafor@example.com";

const whole = await services.shop({ path: `/orders?customer_email=${customer_email}&limit=100` });
console.log(`bytes of the API's whole answer: ${Buffer.byteLength(JSON.stringify(whole))}\n`);

let cursor: string | undefined;
do {
  const result = await client.callTool({
    name: "find_orders",
    arguments: { customer_email, cursor },
  });
  const page = Page.parse(result.structuredContent);
  console.log(`orders: ${page.orders.map((order) => order.order_id).join(" ")}`);
  console.log(`  bytes: ${Buffer.byteLength(textOf(result))}`);
  console.log(`  matches: ${page.matches}, next_cursor: ${page.next_cursor}`);
  cursor = page.next_cursor ?? undefined;
} while (cursor !== undefined);

const guessed = await client.callTool({
  name: "find_orders",
  arguments: { customer_email, cursor: "page-2" },
});
console.log(`\na guessed cursor: ${textOf(guessed)}`);
