// Makes an MCP handler an OAuth resource server. The tools inside know nothing of it.
import {
  type AuthInfo,
  bearerAuthChallengeResponse,
  getOAuthProtectedResourceMetadataUrl,
  isJSONRPCResponse,
  isLegacyRequest,
  type McpHttpHandler,
  METHOD_NOT_FOUND,
  OAuthError,
  OAuthErrorCode,
  type OAuthTokenVerifier,
  verifyBearerToken,
} from "@modelcontextprotocol/server";
import type { Hono } from "hono";
import { z } from "zod";

/** The parts of a request or a notification that decide its scopes. */
export const ScopedMessage = z.object({
  id: z.union([z.string(), z.number()]).optional(),
  method: z.string(),
  params: z
    .object({
      name: z.string().optional(),
      notifications: z.object({ resourceSubscriptions: z.array(z.string()).optional() }).optional(),
    })
    .optional(),
});
export type ScopedMessage = z.infer<typeof ScopedMessage>;

/** The scopes that a message needs, "forbidden" if none will do, or undefined for no such method. */
export type Needs = string[] | "forbidden" | undefined;

export interface TokenPolicy {
  /** The MCP endpoint as clients see it. */
  resource: URL;
  /** The authorization server's name, exactly as it spells it. */
  issuer: string;
  verifier: OAuthTokenVerifier;
  /** What a client is told to ask for first. It steps up for the rest. */
  startingScopes: string[];
  scopesFor: (message: ScopedMessage) => Needs;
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
      const unwelcome = policy.whyUnwelcome?.(authInfo);
      if (unwelcome) return refusal(403, unwelcome);

      // A 2025 session listens with GET and ends with DELETE. Neither carries a message.
      if (request.method !== "POST") return handler.fetch(request, { authInfo });

      // The handler gets the very body that was checked, and does not parse it again.
      const refused = await refusalOf(request, parsedBody, authInfo, policy);
      return refused ?? handler.fetch(request, { authInfo, parsedBody });
    },
  };
}

/** Serves the document that a 401 points to, which tells a client where to sign in. */
export function serveResourceMetadata(app: Hono, policy: TokenPolicy): void {
  const { resource, issuer, startingScopes } = policy;
  app.get(new URL(getOAuthProtectedResourceMetadataUrl(resource)).pathname, (c) =>
    c.json({
      resource: resource.pathname === "/" ? resource.origin : resource.href,
      authorization_servers: [issuer],
      scopes_supported: startingScopes,
    }),
  );
}

/** The subject of a verified token: the user, or the machine, that it speaks for. */
export function subjectOf(authInfo: AuthInfo | undefined): string {
  const subject = authInfo?.extra?.sub;
  if (typeof subject !== "string") throw new Error("A request came with no verified subject.");
  return subject;
}

/** The answer to a message that a valid token does not allow. */
async function refusalOf(
  request: Request,
  body: unknown,
  authInfo: AuthInfo,
  policy: TokenPolicy,
): Promise<Response | undefined> {
  // A 2025 client answers a question from the server, in a call that has been allowed already.
  if (isJSONRPCResponse(body)) return undefined;
  const message = ScopedMessage.safeParse(body).data;
  if (!message) return refusal(400, "Send one JSON-RPC message");

  const requiredScopes = policy.scopesFor(message);
  if (!requiredScopes) return noSuchMethod(message, await isLegacyRequest(request, body));
  if (requiredScopes === "forbidden") return refusal(403, "No scope allows this tool or request");
  if (requiredScopes.every((scope) => authInfo.scopes.includes(scope))) return undefined;

  const why = `This needs the scope ${requiredScopes.join(" ")}`;
  return bearerAuthChallengeResponse(new OAuthError(OAuthErrorCode.InsufficientScope, why), {
    requiredScopes,
    resourceMetadataUrl: authInfo.resourceMetadataUrl,
  });
}

/** Answers as a server without the method would. The handler, which may have it, is not asked. */
function noSuchMethod({ id }: ScopedMessage, isFrom2025: boolean): Response {
  if (id === undefined) return new Response(null, { status: 202 });
  const error = { code: METHOD_NOT_FOUND, message: "Method not found, or not open to any scope" };
  // To a 2025 client, 404 would mean that its session has ended.
  return Response.json({ jsonrpc: "2.0", id, error }, { status: isFrom2025 ? 200 : 404 });
}

/** It carries no challenge, because signing in again would not help. */
function refusal(status: 400 | 403, error_description: string): Response {
  const error = status === 400 ? "invalid_request" : "access_denied";
  return Response.json({ error, error_description }, { status });
}
