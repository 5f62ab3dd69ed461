// Streamable HTTP as the 2025 revisions have it, on @modelcontextprotocol/sdk.
import { randomUUID } from "node:crypto";
import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { WebStandardStreamableHTTPServerTransport as SessionTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import type { App } from "#lib/loopback";

/** Keeps a server for each session. On a network, add chapter 8's checks and a timeout. */
export function withV1Sessions(buildServer: () => McpServer): App {
  const sessions = new Map<string, SessionTransport>();

  async function open(request: Request): Promise<Response> {
    const transport = new SessionTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, transport),
      onsessionclosed: (id) => void sessions.delete(id),
    });
    await buildServer().connect(transport);
    return transport.handleRequest(request);
  }

  return {
    fetch: (request) => {
      const id = request.headers.get("Mcp-Session-Id");
      if (id === null) return open(request);
      // 404, not 400: it is what tells a client to start a new session.
      const unknown = new Response("Session not found", { status: 404 });
      return sessions.get(id)?.handleRequest(request) ?? unknown;
    },
  };
}
