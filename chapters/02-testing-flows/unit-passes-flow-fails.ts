// Two handlers each pass a unit test, and the first flow that joins them fails.
import assert from "node:assert/strict";
import { z } from "zod";
import { textOf } from "#lib/patterns/results";
import { connectTestClient } from "#lib/patterns/test-client";
import { messageOf } from "#lib/patterns/text";
import { addItem, buildServer, createCart } from "./servers/mismatched-ids.ts";

async function test(name: string, body: () => void | Promise<void>): Promise<void> {
  try {
    await body();
    console.log(`${name}: passed`);
  } catch (error) {
    console.log(`${name}: failed\n  ${messageOf(error)}`);
  }
}

await test("unit, createCart", () => {
  assert.deepEqual(createCart({}), { cart_id: 1 });
});

await test("unit, addItem", () => {
  assert.deepEqual(addItem({ "1": [] }, "1", "gift-box"), { items: 1 });
});

await test("flow, create_cart then add_item", async () => {
  const carts = {};
  await using client = await connectTestClient(() => buildServer(carts));

  const created = await client.callTool({ name: "create_cart" });
  const { cart_id } = z.object({ cart_id: z.unknown() }).parse(created.structuredContent);
  const added = await client.callTool({
    name: "add_item",
    arguments: { cart_id, sku: "gift-box" },
  });
  assert.ok(!added.isError, textOf(added));
});
