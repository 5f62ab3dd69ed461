// The server over Streamable HTTP, for revision 2026-07-28 and the 2025 revisions.
import { createBoundedHandler, type Limits } from "../patterns/bounded-handler.ts";
import { mountHandler } from "../patterns/http-app.ts";
import type { HttpApp } from "../patterns/listen.ts";
import { requireToken, serveResourceMetadata, subjectOf } from "../patterns/require-token.ts";
import { buildServer } from "./server.ts";
import type { Services } from "./services.ts";
import { hostsOf, type Settings } from "./settings.ts";
import { tokenPolicy } from "./tokens.ts";

export async function createHttpApp(
  services: Services,
  settings: Settings,
  limits?: Limits,
): Promise<HttpApp> {
  const handler = createBoundedHandler(
    ({ authInfo }) => buildServer(services, authInfo && subjectOf(authInfo)),
    (authInfo) => (authInfo ? subjectOf(authInfo) : "anyone"),
    limits,
  );
  const policy = await tokenPolicy(settings);
  const mount = { path: settings.PUBLIC_URL?.pathname, hosts: hostsOf(settings) };
  const app = mountHandler(policy ? requireToken(handler, policy) : handler, mount);
  if (policy) serveResourceMetadata(app, policy);

  return {
    handler,
    // A probe names the replica by its address, so the health route comes before the Host check.
    fetch: (request) =>
      new URL(request.url).pathname === "/health" ? new Response("ok") : app.fetch(request),
  };
}
