// The server over Streamable HTTP, for revision 2026-07-28 and the 2025 revisions.
import type { AuthInfo, McpServerFactory } from "@modelcontextprotocol/server";
import { createBoundedHandler } from "../patterns/bounded-handler.ts";
import { mountHandler } from "../patterns/http-app.ts";
import type { HttpApp } from "../patterns/listen.ts";
import { requireToken, serveResourceMetadata, subjectOf } from "../patterns/require-token.ts";
import { buildServer } from "./server.ts";
import type { Services } from "./services.ts";
import { hostsOf, type Settings } from "./settings.ts";
import { tokenPolicy } from "./tokens.ts";

export async function createHttpApp(services: Services, settings: Settings): Promise<HttpApp> {
  const factory: McpServerFactory = ({ authInfo }) => buildServer(services, callerOf(authInfo));
  const handler = createBoundedHandler(factory, callerOf);
  const policy = await tokenPolicy(settings);
  const app = mountHandler(policy ? requireToken(handler, policy) : handler, {
    path: settings.PUBLIC_URL?.pathname,
    hosts: hostsOf(settings),
  });
  if (policy) serveResourceMetadata(app, policy);

  return {
    handler,
    // A probe names the replica by its address, so the health route comes before the Host check.
    fetch: (request) => (request.url.endsWith("/health") ? new Response("ok") : app.fetch(request)),
  };
}

/** With no token check, all requests count as one caller's. */
function callerOf(authInfo?: AuthInfo): string {
  return authInfo ? subjectOf(authInfo) : "anonymous";
}
