// Exercise 14: this server gives everyone the whole API. Give each caller only their own.
import { McpServer } from "@modelcontextprotocol/server";
import { operationsOf } from "#lib/patterns/openapi-operations";
import { toolFor, type Upstream } from "#lib/patterns/openapi-tools";
import { shopDocument } from "#lib/shop/api/openapi";

const tools = operationsOf(shopDocument()).map((listed) => toolFor(listed.map()));

export function buildServer(upstream: Upstream, _scopes: string[]): McpServer {
  const server = new McpServer(
    { name: "shop-generated", version: "0.1.0" },
    {
      requestState: upstream.state,
      cacheHints: { "tools/list": { ttlMs: 60_000, cacheScope: "public" } },
    },
  );
  for (const tool of tools) tool.register(server, upstream);
  return server;
}
