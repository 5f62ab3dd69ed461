// Two customers share one cache. An order that is marked public reaches the wrong one.
import { type Client, InMemoryResponseCacheStore } from "@modelcontextprotocol/client";
import { type CacheScope, McpServer } from "@modelcontextprotocol/server";
import { connectInProcess } from "#lib/in-process";
import { readOrder } from "#lib/server/resources/orders";
import { explainErrors } from "#lib/server/shop-errors";
import { startShopApi } from "#lib/shop/api";
import { ShopClient } from "#lib/shop/client";
import { connectToShop } from "#lib/shop/connection";
import { messageOf } from "#lib/patterns/text";

const URI = "shop://orders/O-2476";
await using api = await startShopApi();

function buildServer(customerId: string, cacheScope: CacheScope): McpServer {
  const shop = new ShopClient(connectToShop(api), customerId);
  const server = new McpServer({ name: "shop-orders", version: "0.1.0" });
  server.registerResource(
    "order",
    URI,
    { cacheHint: { ttlMs: 3_600_000, cacheScope } },
    explainErrors(async (_uri, ctx) => ({
      contents: [await readOrder(shop, "O-2476", ctx.mcpReq.signal)],
    })),
  );
  return server;
}

function tryToRead(client: Client): Promise<string> {
  return client
    .readResource({ uri: URI })
    .then((read) => `got ${read.contents[0]?.uri}`, messageOf);
}

const scopes: CacheScope[] = ["public", "private"];
for (const scope of scopes) {
  console.log(`cacheScope: ${scope}`);
  // A host with many users keeps one store, and gives each user a partition of it.
  const responseCacheStore = new InMemoryResponseCacheStore();

  for (const customerId of ["C-0017", "C-0058"]) {
    await using client = await connectInProcess(() => buildServer(customerId, scope), {
      responseCacheStore,
      cachePartition: customerId,
    });
    console.log(`  ${customerId}: ${await tryToRead(client)}`);
  }
}
