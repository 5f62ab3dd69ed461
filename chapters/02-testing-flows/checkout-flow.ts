// Lists the tools, then fills a cart and checks it out. Each step takes its id from the last result.
import { connectTestClient } from "#lib/patterns/test-client";
import { buildServer } from "./servers/cart-server.ts";
import { Cart, Order } from "./servers/carts.ts";
import { counting, newStore } from "./servers/store.ts";
import { step } from "./testing/client.ts";

const store = newStore(counting());
await using client = await connectTestClient(() => buildServer(store));
console.log(`revision: ${client.getNegotiatedProtocolVersion()}`);

const { tools } = await client.listTools();
console.log(`tools: ${tools.map((tool) => tool.name).join(", ")}\n`);

let cart = Cart.parse(await step(client, "create_cart"));
console.log(`create_cart: ${JSON.stringify(cart)}`);

for (const sku of ["gift-box", "gift-tag"]) {
  cart = Cart.parse(await step(client, "add_item", { cart_id: cart.cart_id, sku }));
  console.log(`add_item: ${JSON.stringify(cart)}`);
}

const order = Order.parse(await step(client, "checkout", { cart_id: cart.cart_id }));
console.log(`checkout: ${JSON.stringify(order)}`);
