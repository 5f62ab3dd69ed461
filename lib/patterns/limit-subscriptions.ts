// Bounds subscriptions by size and by caller. The SDK's one limit, 1,024, is shared by everyone.
import {
  type JSONRPCErrorResponse,
  type McpHttpHandler,
  ProtocolErrorCode,
} from "@modelcontextprotocol/server";
import { z } from "zod";
import { type CallerOf, refusal, sizeOf, Tally } from "./callers.ts";
import { whenEnded } from "./when-ended.ts";

export interface SubscriptionLimits {
  /** How many one caller may have open. */
  perCaller?: number;
  /** How many resources one may name. */
  uris?: number;
  /** How long its request may be, in characters of JSON. The server keeps it until the end. */
  size?: number;
}

const Listen = z.object({
  id: z.union([z.string(), z.number()]),
  method: z.literal("subscriptions/listen"),
});
const Named = z.object({
  params: z.object({
    notifications: z.object({ resourceSubscriptions: z.custom<unknown[]>(Array.isArray) }),
  }),
});

/** The error for a subscription that is too large, if `message` is one. It serves stdio too. */
export function refuseLargeSubscription(
  message: unknown,
  { uris = 100, size = 16_384 }: SubscriptionLimits = {},
): JSONRPCErrorResponse | undefined {
  const listen = Listen.safeParse(message).data;
  if (!listen) return undefined;
  const named = Named.safeParse(message).data?.params.notifications.resourceSubscriptions ?? [];
  if (named.length <= uris && sizeOf(message) <= size) return undefined;
  const why = `A subscription can name at most ${uris} resources, in ${size} characters.`;
  return refusal(listen.id, ProtocolErrorCode.InvalidParams, why);
}

/** It reads `parsedBody`, so mount it with `mountHandler`. */
export function limitSubscriptions(
  handler: McpHttpHandler,
  callerOf: CallerOf,
  limits: SubscriptionLimits = {},
): McpHttpHandler {
  const { perCaller = 64 } = limits;
  const open = new Tally();
  return {
    ...handler,
    async fetch(request, options = {}) {
      const answer = (): Promise<Response> => handler.fetch(request, options);
      const listen = Listen.safeParse(options.parsedBody).data;
      if (!listen) return answer();

      // The status is 200, as for the SDK's own limit, so that a client reports the error itself.
      const tooLarge = refuseLargeSubscription(options.parsedBody, limits);
      if (tooLarge) return Response.json(tooLarge);
      const caller = callerOf(options.authInfo);
      if (open.of(caller) >= perCaller) {
        const why = `A caller can have at most ${perCaller} subscriptions. Close one first.`;
        return Response.json(refusal(listen.id, ProtocolErrorCode.InternalError, why));
      }
      open.add(caller, 1);
      return whenEnded(request, answer, () => open.add(caller, -1));
    },
  };
}
