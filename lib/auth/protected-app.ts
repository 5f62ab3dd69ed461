// The finished server behind OAuth: the shop's policy, handed to the patterns.
import {
  createMcpHandler,
  type McpServer,
  type McpServerFactory,
} from "@modelcontextprotocol/server";
import { findKeys } from "../patterns/find-keys.ts";
import { mountHandler } from "../patterns/http-app.ts";
import type { HttpApp } from "../patterns/listen.ts";
import { logError } from "../patterns/log-error.ts";
import {
  requireToken,
  serveResourceMetadata,
  type TokenPolicy,
} from "../patterns/require-token.ts";
import { createVerifier } from "../patterns/verify-token.ts";
import type { Caller } from "../server/build-server.ts";
import { callerOf } from "./caller.ts";
import { scopesFor, STARTING_SCOPES } from "./scopes.ts";

export async function createProtectedApp(
  build: (caller: Caller) => McpServer,
  { resource, issuer }: Pick<TokenPolicy, "resource" | "issuer">,
): Promise<HttpApp> {
  const policy: TokenPolicy = {
    resource,
    issuer,
    verifier: createVerifier(issuer, await findKeys(issuer), resource),
    startingScopes: STARTING_SCOPES,
    scopesFor,
    whyUnwelcome: (authInfo) =>
      callerOf(authInfo) ? undefined : "The token is neither staff's nor a customer's",
  };
  const factory: McpServerFactory = ({ authInfo }) => {
    const caller = callerOf(authInfo);
    if (!caller) throw new Error("A request reached the handler with no verified caller.");
    return build(caller);
  };

  const handler = createMcpHandler(factory, { onerror: logError });
  const app = mountHandler(requireToken(handler, policy), {
    path: resource.pathname,
    hosts: [resource.hostname],
  });
  serveResourceMetadata(app, policy);
  return { fetch: app.fetch, handler };
}
