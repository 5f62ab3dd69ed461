// A server that keeps its own carts passes on a linked pair, and forgets them over HTTP.
import type { Client } from "@modelcontextprotocol/client";
import { InMemoryTransport, type McpServer } from "@modelcontextprotocol/server";
import { connect } from "#lib/connect";
import { textOf } from "#lib/patterns/results";
import { connectTestClient } from "#lib/patterns/test-client";
import { buildServer } from "./servers/cart-server.ts";
import { Cart } from "./servers/carts.ts";
import { counting, newStore, type Store } from "./servers/store.ts";
import { step } from "./testing/client.ts";

let built = 0;

function build(store: Store): McpServer {
  built++;
  return buildServer(store);
}

async function createThenAdd(title: string, client: Client): Promise<void> {
  const { cart_id } = Cart.parse(await step(client, "create_cart"));
  const added = await client.callTool({
    name: "add_item",
    arguments: { cart_id, sku: "gift-box" },
  });
  console.log(`${title}\n  servers built: ${built}\n  add_item: ${textOf(added)}`);
  built = 0;
}

const withOwnStore = (): McpServer => build(newStore(counting()));

const [near, far] = InMemoryTransport.createLinkedPair();
await withOwnStore().connect(far);
await using linked = await connect(near);
await createThenAdd("A store in each server, on a linked pair", linked);

await using forgetful = await connectTestClient(withOwnStore);
await createThenAdd("A store in each server, through handler.fetch", forgetful);

const store = newStore(counting());
await using sound = await connectTestClient(() => build(store));
await createThenAdd("One store outside the servers, through handler.fetch", sound);

// The tempting fix: build one server, and hand it out for every request.
const onlyServer = withOwnStore();
await using shared = await connectTestClient(() => onlyServer);
await createThenAdd("One server for all requests, through handler.fetch", shared);

const calls = await Promise.allSettled([step(shared, "create_cart"), step(shared, "create_cart")]);
for (const call of calls) {
  if (call.status === "rejected") console.log(`  one of two calls at once: ${call.reason}`);
}
