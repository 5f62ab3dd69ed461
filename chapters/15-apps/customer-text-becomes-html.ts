// A customer's words reach the card. Put into a plain template they are markup, with a script.
// Put into the `html` tag they are text.
import { connectInProcess } from "#lib/in-process";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";
import { buildCardServer } from "./servers/card-server.ts";
import { Card, drawQuote } from "./view/card.ts";

await using api = await startShopApi();
const services = createServices(api.env);
await using client = await connectInProcess(() => buildCardServer(services));

const { structuredContent } = await client.callTool({
  name: "show_order",
  arguments: { order_id: "O-2476", customer_says: 'Hi <img src="" onerror="pay()">' },
});
const { customer_says = "" } = Card.parse(structuredContent);

console.log("A plain template");
console.log(`  <blockquote>${customer_says}</blockquote>`);
console.log("Hono's html function");
console.log(`  ${await drawQuote(customer_says)}`);
