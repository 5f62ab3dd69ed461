// Makes an MCP handler an OAuth resource server. The tools inside know nothing of it.
import {
  type AuthInfo,
  bearerAuthChallengeResponse,
  getOAuthProtectedResourceMetadataUrl,
  type McpHttpHandler,
  OAuthError,
  OAuthErrorCode,
  type OAuthTokenVerifier,
  verifyBearerToken,
} from "@modelcontextprotocol/server";
import type { Hono } from "hono";
import { z } from "zod";

/** The parts of a request or a notification that decide its scopes. */
export const ScopedMessage = z.object({
  method: z.string(),
  params: z
    .object({
      name: z.string().optional(),
      notifications: z.object({ resourceSubscriptions: z.array(z.string()).optional() }).optional(),
    })
    .optional(),
});
export type ScopedMessage = z.infer<typeof ScopedMessage>;

export interface TokenPolicy {
  /** The MCP endpoint as clients see it. */
  resource: URL;
  /** The authorization server's name, exactly as it spells it. */
  issuer: string;
  verifier: OAuthTokenVerifier;
  /** What a client is told to ask for first. It steps up for the rest. */
  startingScopes: string[];
  /** The scopes that a message needs, or undefined if no scope allows it. */
  scopesFor: (message: ScopedMessage) => string[] | undefined;
  /** Why the owner of a valid token is not served at all, if they are not. */
  whyUnwelcome?: (authInfo: AuthInfo) => string | undefined;
}

/** Lets a request through only with a good token and its scopes. Mount it with `mountHandler`. */
export function requireToken(handler: McpHttpHandler, policy: TokenPolicy): McpHttpHandler {
  const { resource, verifier, startingScopes } = policy;
  const resourceMetadataUrl = getOAuthProtectedResourceMetadataUrl(resource);
  return {
    ...handler,
    async fetch(request, { parsedBody } = {}) {
      let authInfo: AuthInfo;
      try {
        const checks = { verifier, expectedResource: resource, resourceMetadataUrl };
        authInfo = await verifyBearerToken(request.headers.get("Authorization"), checks);
      } catch (error) {
        const hints = { requiredScopes: startingScopes, resourceMetadataUrl };
        return bearerAuthChallengeResponse(error, hints);
      }
      if (request.method !== "POST") {
        return new Response(null, { status: 405, headers: { Allow: "POST" } });
      }
      // The handler gets the very body that was judged, and does not parse it again.
      return (
        refusalOf(parsedBody, authInfo, policy) ?? handler.fetch(request, { authInfo, parsedBody })
      );
    },
  };
}

/** Serves the document that a 401 points to, which tells a client where to sign in. */
export function serveResourceMetadata(app: Hono, policy: TokenPolicy): void {
  const { resource, issuer, startingScopes } = policy;
  app.get(new URL(getOAuthProtectedResourceMetadataUrl(resource)).pathname, (c) =>
    c.json({ resource, authorization_servers: [issuer], scopes_supported: startingScopes }),
  );
}

/** The answer to a request that a valid token does not allow. */
function refusalOf(body: unknown, authInfo: AuthInfo, policy: TokenPolicy): Response | undefined {
  const unwelcome = policy.whyUnwelcome?.(authInfo);
  if (unwelcome) return refusal(403, unwelcome);

  const message = ScopedMessage.safeParse(body).data;
  if (!message) return refusal(400, "Send one JSON-RPC request or notification");

  const requiredScopes = policy.scopesFor(message);
  if (!requiredScopes) return refusal(403, "No scope allows this tool or request");
  if (requiredScopes.every((scope) => authInfo.scopes.includes(scope))) return undefined;

  const why = `This needs the scope ${requiredScopes.join(" ")}`;
  return bearerAuthChallengeResponse(new OAuthError(OAuthErrorCode.InsufficientScope, why), {
    requiredScopes,
    resourceMetadataUrl: authInfo.resourceMetadataUrl,
  });
}

/** It carries no challenge, because signing in again would not help. */
function refusal(status: 400 | 403, error_description: string): Response {
  const error = status === 400 ? "invalid_request" : "access_denied";
  return Response.json({ error, error_description }, { status });
}
