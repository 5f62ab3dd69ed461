// The finished server over Streamable HTTP, for revision 2026-07-28 and the 2025 revisions.
import { createMcpHandler } from "@modelcontextprotocol/server";
import { mountHandler } from "../patterns/http-app.ts";
import type { HttpApp } from "../patterns/listen.ts";
import { logError } from "../patterns/log-error.ts";
import { buildServer } from "./build-server.ts";
import type { Services } from "./services.ts";

/** Serves /mcp. Every request needs a `Host` header, also one that is passed in process. */
export function createHttpApp(services: Services): HttpApp {
  // The handler speaks MCP, and builds a server for each request.
  const handler = createMcpHandler(() => buildServer(services), { onerror: logError });
  return { fetch: mountHandler(handler).fetch, handler };
}
