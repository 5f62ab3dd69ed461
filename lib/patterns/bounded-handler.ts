// The SDK's HTTP handler, with sessions for 2025 clients, and a bound on all that a caller holds.
import {
  createMcpHandler,
  type McpHttpHandler,
  type McpServerFactory,
} from "@modelcontextprotocol/server";
import type { CallerOf } from "./callers.ts";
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
  return limitSubscriptions(handler, callerOf, limits.subscriptions);
}
