// A whole flow test: a real client makes a cart and fills it, with no port and no subprocess.
import assert from "node:assert/strict";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";

const cents = { "gift-box": 999, "gift-tag": 501 };
const totals = new Map<string, number>();

const Cart = z.object({ cart_id: z.string(), total_cents: z.number() });
const NewItem = z.object({ cart_id: z.string(), sku: z.enum(["gift-box", "gift-tag"]) });

function buildServer(): McpServer {
  const server = new McpServer({ name: "carts", version: "0.1.0" });
  server.registerTool("create_cart", { outputSchema: Cart }, () => {
    const cart_id = `cart-${totals.size + 1}`;
    totals.set(cart_id, 0);
    return { structuredContent: { cart_id, total_cents: 0 } };
  });
  server.registerTool("add_item", { inputSchema: NewItem, outputSchema: Cart }, (item) => {
    const before = totals.get(item.cart_id);
    if (before === undefined) throw new Error("There is no such cart.");
    const total_cents = before + cents[item.sku];
    totals.set(item.cart_id, total_cents);
    return { structuredContent: { cart_id: item.cart_id, total_cents } };
  });
  return server;
}

// The client's requests go straight to the server's HTTP handler. Nothing listens at this URL.
const handler = createMcpHandler(buildServer);
const transport = new StreamableHTTPClientTransport(new URL("http://127.0.0.1/mcp"), {
  fetch: (url, init) => handler.fetch(new Request(url, init)),
});
const client = new Client(
  { name: "flow-test", version: "0.1.0" },
  { versionNegotiation: { mode: { pin: "2026-07-28" } } },
);
await client.connect(transport);

// A tool that fails returns a result and does not throw, so each step must look at isError.
async function step(name: string, args: Record<string, unknown>): Promise<z.infer<typeof Cart>> {
  const result = await client.callTool({ name, arguments: args });
  assert.ok(!result.isError, `${name} failed: ${JSON.stringify(result.content)}`);
  console.log(`${name}: ${JSON.stringify(result.structuredContent)}`);
  return Cart.parse(result.structuredContent);
}

// The id comes from the first result, as it would for a model.
const { cart_id } = await step("create_cart", {});
await step("add_item", { cart_id, sku: "gift-box" });
const cart = await step("add_item", { cart_id, sku: "gift-tag" });
assert.equal(cart.total_cents, 1500);

await client.close();
