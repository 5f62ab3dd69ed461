// A server whose tools all come from a document.
import { McpServer } from "@modelcontextprotocol/server";
import { claimsInMemory } from "#lib/patterns/act-once";
import { confirmationState } from "#lib/patterns/confirm";
import type { OperationTool, Upstream } from "#lib/patterns/openapi-tools";

/** What the tools of one process share, for one caller. */
export function upstreamOf(api: Upstream["api"]): Upstream {
  return { api, claims: claimsInMemory(), state: confirmationState(crypto.randomUUID(), "staff") };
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
