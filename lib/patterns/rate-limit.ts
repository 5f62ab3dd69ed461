// Limits how often each caller may make the server work.
import type { McpServer } from "@modelcontextprotocol/server";

export interface RateLimit {
  /** How many calls a caller can make at once. */
  burst: number;
  /** How quickly that allowance comes back. */
  perSecond: number;
}

/** Takes one call from a caller's allowance. Returns 0, or the seconds to wait if none is left. */
export type RateLimiter = (caller: string) => number;

/** A token bucket for each caller. Make one for each process, not one for each request. */
export function createRateLimiter(
  { burst, perSecond }: RateLimit,
  now: () => number = () => performance.now(),
): RateLimiter {
  const buckets = new Map<string, { tokens: number; at: number }>();
  const tokensOf = (caller: string): number => {
    const { tokens, at } = buckets.get(caller) ?? { tokens: burst, at: now() };
    return Math.min(burst, tokens + ((now() - at) / 1000) * perSecond);
  };

  return (caller) => {
    const tokens = tokensOf(caller);
    if (tokens < 1) return Math.ceil((1 - tokens) / perSecond);
    buckets.delete(caller);
    buckets.set(caller, { tokens: tokens - 1, at: now() });

    // The longest idle come first. A full bucket is the same as none, so it can be forgotten.
    for (const idle of buckets.keys()) {
      if (tokensOf(idle) < burst) break;
      buckets.delete(idle);
    }
    return 0;
  };
}

/** Makes a server ask `takeOne`, which returns the seconds to wait, before any handler runs. */
export function limitRate(server: McpServer, takeOne: () => number | Promise<number>): void {
  server.server.use("tools/call", async (request, ctx, next) => {
    const wait = await takeOne();
    if (wait === 0) return next(request, ctx);
    const text = `Too many calls. Wait ${wait} s, then try again.`;
    return { content: [{ type: "text", text }], isError: true };
  });
  // These have no `isError`, so the refusal is a protocol error.
  for (const method of ["resources/read", "prompts/get", "completion/complete"]) {
    server.server.use(method, async (request, ctx, next) => {
      const wait = await takeOne();
      if (wait > 0) throw new Error(`Too many requests. Wait ${wait} s, then try again.`);
      return next(request, ctx);
    });
  }
}
