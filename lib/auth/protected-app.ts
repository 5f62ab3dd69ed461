// The finished server behind OAuth: the shop's policy, handed to the patterns.
import type { AuthInfo, McpHttpHandler, McpServer } from "@modelcontextprotocol/server";
import { createBoundedHandler } from "../patterns/bounded-handler.ts";
import { findKeys } from "../patterns/find-keys.ts";
import { mountHandler } from "../patterns/http-app.ts";
import type { HttpApp } from "../patterns/listen.ts";
import {
  requireToken,
  serveResourceMetadata,
  type TokenPolicy,
} from "../patterns/require-token.ts";
import type { TokenSettings } from "../patterns/token-settings.ts";
import { createVerifier } from "../patterns/verify-token.ts";
import { buildServer, type Caller } from "../server/build-server.ts";
import type { Services } from "../server/services.ts";
import { type StockWatcher, watchStock } from "../server/watch-stock.ts";
import { callerOf } from "./caller.ts";
import { scopesFor, STARTING_SCOPES } from "./scopes.ts";

export interface Protection extends Pick<TokenPolicy, "resource" | "issuer"> {
  tokenSettings?: TokenSettings;
}

/** Close the app's `handler` when it is done, as `listen` does. */
export async function createProtectedApp(
  services: Services,
  { resource, issuer, tokenSettings }: Protection,
  build: (services: Services, caller: Caller) => McpServer = buildServer,
): Promise<HttpApp> {
  const policy: TokenPolicy = {
    resource,
    issuer,
    verifier: createVerifier(issuer, await findKeys(issuer), resource, tokenSettings),
    startingScopes: STARTING_SCOPES,
    scopesFor,
    whyUnwelcome: (authInfo) =>
      callerOf(authInfo) ? undefined : "The token is neither staff's nor a customer's",
  };

  const bounded = createBoundedHandler(
    ({ authInfo }) => build(services, verifiedCaller(authInfo)),
    // A session keeps the server that it began with, so a user whose role changes is a new caller.
    (authInfo) => JSON.stringify(verifiedCaller(authInfo)),
    services.limits,
  );
  const handler = withStockWatcher(bounded, services);

  const where = { path: resource.pathname, hosts: [resource.hostname] };
  const app = mountHandler(requireToken(handler, policy), where);
  serveResourceMetadata(app, policy);
  return { fetch: app.fetch, handler };
}

function verifiedCaller(authInfo: AuthInfo | undefined): Caller {
  const caller = callerOf(authInfo);
  if (!caller) throw new Error("A request reached the handler with no verified caller.");
  return caller;
}

/** Asks the API for changes of stock, from the first subscription until the handler closes. */
function withStockWatcher(handler: McpHttpHandler, services: Services): McpHttpHandler {
  let watcher: StockWatcher | undefined;
  return {
    ...handler,
    async fetch(request, options) {
      if (request.headers.get("Mcp-Method") === "subscriptions/listen") {
        watcher ??= watchStock(services, (uri) => handler.notify.resourceUpdated(uri));
      }
      return handler.fetch(request, options);
    },
    async close() {
      await Promise.all([handler.close(), watcher?.close()]);
    },
  };
}
