// The SDK's HTTP handler, with sessions for 2025 clients, and a bound on all that a caller holds.
import {
  createMcpHandler,
  type McpHttpHandler,
  type McpServerFactory,
  readRequestBody,
} from "@modelcontextprotocol/server";
import type { CallerOf } from "./callers.ts";
import { tryParseJson } from "./json.ts";
import { limitRequests, type RequestLimits } from "./limit-requests.ts";
import { limitSubscriptions, type SubscriptionLimits } from "./limit-subscriptions.ts";
import { logError } from "./log-error.ts";
import { type SessionLimits, withSessions } from "./sessions.ts";

export interface Limits {
  sessions?: SessionLimits;
  requests?: RequestLimits;
  subscriptions?: SubscriptionLimits;
}

/** Use it in place of `createMcpHandler`. A token check goes round it, and `mountHandler` last. */
export function createBoundedHandler(
  factory: McpServerFactory,
  callerOf: CallerOf,
  limits: Limits = {},
): McpHttpHandler {
  let handler = createMcpHandler(factory, { onerror: logError });
  handler = withSessions(handler, factory, callerOf, limits.sessions);
  handler = limitRequests(handler, callerOf, limits.requests);
  handler = limitSubscriptions(handler, callerOf, limits.subscriptions);
  return {
    ...handler,
    async fetch(request, options = {}) {
      // The limits read the parsed body. `mountHandler` passes it, and another route may not.
      const { parsedBody = await bodyOf(request) } = options;
      return handler.fetch(request, { ...options, parsedBody });
    },
  };
}

/** Undefined for a body that is too large or is not JSON, which the SDK then refuses. */
async function bodyOf(request: Request): Promise<unknown> {
  if (request.method !== "POST" || request.bodyUsed) return undefined;
  const body = await readRequestBody(request.clone());
  return body.tooLarge ? undefined : tryParseJson(body.text);
}
