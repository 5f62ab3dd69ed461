// A server whose tools all come from a document.
import { McpServer } from "@modelcontextprotocol/server";
import { claimsInMemory } from "#lib/patterns/act-once";
import { confirmationState } from "#lib/patterns/confirm";
import type { OperationTool, Upstream } from "#lib/patterns/openapi-tools";

const KEY = crypto.randomUUID();
const claims = claimsInMemory();

/** One caller's way to the API. Their confirmations are good for no one else. */
export function upstreamOf(api: Upstream["api"], caller = "staff"): Upstream {
  return { api, claims, state: confirmationState(KEY, caller) };
}

export function buildGenerated(tools: OperationTool[], upstream: Upstream): McpServer {
  const server = new McpServer(
    { name: "generated", version: "0.1.0" },
    {
      requestState: upstream.state,
      cacheHints: { "tools/list": { ttlMs: 300_000, cacheScope: "private" } },
    },
  );
  for (const tool of tools) tool.register(server, upstream);
  return server;
}
