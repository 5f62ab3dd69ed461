import { expect, test } from "vitest";
import { connectTestClient } from "#lib/patterns/test-client";
import { buildServer } from "./servers/cart-server.ts";
import { addItem, Cart } from "./servers/carts.ts";
import { newStore } from "./servers/store.ts";
import { step } from "./testing/client.ts";

// Each test gets a store of its own, so that none depends on another.
function connect() {
  const store = newStore();
  return connectTestClient(() => buildServer(store));
}

test("unit: addItem totals in whole cents", () => {
  const store = newStore();
  store.carts.set("cart-1", ["gift-box"]);
  expect(addItem(store, { cart_id: "cart-1", sku: "gift-tag" }).total).toBe("15.00");
});

test("flow: a cart is filled and checked out, once", async () => {
  await using client = await connect();
  const names = (await client.listTools()).tools.map((tool) => tool.name);
  expect(names).toEqual(expect.arrayContaining(["create_cart", "add_item", "checkout"]));

  let cart = Cart.parse(await step(client, "create_cart"));
  cart = Cart.parse(await step(client, "add_item", { cart_id: cart.cart_id, sku: "gift-box" }));
  cart = Cart.parse(await step(client, "add_item", { cart_id: cart.cart_id, sku: "gift-tag" }));
  expect(cart).toMatchObject({ skus: ["gift-box", "gift-tag"], total: "15.00" });

  const checkout = () => step(client, "checkout", { cart_id: cart.cart_id });
  expect(await checkout()).toMatchObject({ status: "confirmed", total: "15.00" });
  await expect(checkout()).rejects.toThrow("no such cart");
});

test("flow: refused steps leave the cart as it was", async () => {
  await using client = await connect();
  const { cart_id } = Cart.parse(await step(client, "create_cart"));

  const empty = await client.callTool({ name: "checkout", arguments: { cart_id } });
  expect(empty).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining("cart is empty") }],
  });
  await expect(step(client, "add_item", { cart_id, sku: "yacht" })).rejects.toThrow("Choose from");

  const cart = await step(client, "add_item", { cart_id, sku: "gift-tag" });
  expect(cart).toMatchObject({ skus: ["gift-tag"], total: "5.01" });
});

test("an unknown tool is a protocol error", async () => {
  await using client = await connect();
  await expect(client.callTool({ name: "check_out" })).rejects.toMatchObject({ code: -32602 });
});

test("flow: two carts that are filled at once stay apart", async () => {
  await using client = await connect();
  const buy = async (sku: string) => {
    const { cart_id } = Cart.parse(await step(client, "create_cart"));
    await step(client, "add_item", { cart_id, sku });
    return step(client, "checkout", { cart_id });
  };
  const orders = await Promise.all([buy("gift-box"), buy("gift-tag")]);
  expect(orders).toMatchObject([{ total: "9.99" }, { total: "5.01" }]);
});
