// The finished server over Streamable HTTP, for revision 2026-07-28 and the 2025 revisions.
import type { McpServer } from "@modelcontextprotocol/server";
import { createBoundedHandler } from "../patterns/bounded-handler.ts";
import { mountHandler } from "../patterns/http-app.ts";
import type { HttpApp } from "../patterns/listen.ts";
import { ANYONE, buildServer } from "./build-server.ts";
import type { Services } from "./services.ts";

/** Serves /mcp. Every request needs a `Host` header, also one that is passed in process. */
export function createHttpApp(services: Services): HttpApp {
  const factory = (): McpServer => buildServer(services);
  const handler = createBoundedHandler(factory, () => ANYONE.id, services.limits);
  return { fetch: mountHandler(handler).fetch, handler };
}
