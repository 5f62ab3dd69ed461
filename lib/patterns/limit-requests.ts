// Bounds what one caller has open. Each open request holds its message, and a server object.
import { type McpHttpHandler, ProtocolErrorCode } from "@modelcontextprotocol/server";
import { z } from "zod";
import { type CallerOf, refusal, sizeOf, Tally } from "./callers.ts";
import { whenEnded } from "./when-ended.ts";

export interface RequestLimits {
  /** How many requests one caller may have open. */
  perCaller?: number;
  /** How long they may be together, in characters of JSON. Parsed, one can take 20 bytes. */
  size?: number;
}

const Asks = z.object({ id: z.union([z.string(), z.number()]), method: z.string() });

/** It reads `parsedBody`, so mount it with `mountHandler`. */
export function limitRequests(
  handler: McpHttpHandler,
  callerOf: CallerOf,
  { perCaller = 1_000, size = 1_048_576 }: RequestLimits = {},
): McpHttpHandler {
  const [requests, characters] = [new Tally(), new Tally()];
  return {
    ...handler,
    async fetch(request, options = {}) {
      const { parsedBody, authInfo } = options;
      const answer = (): Promise<Response> => handler.fetch(request, options);
      const id = Asks.safeParse(parsedBody).data?.id;
      const length = sizeOf(parsedBody);
      if (length > size) {
        const why = `A message can have at most ${size} characters, and cannot be nested deeply.`;
        return Response.json(refusal(id, ProtocolErrorCode.InvalidRequest, why), { status: 413 });
      }

      // An answer or a cancellation ends other work, so it is let through.
      const count = Array.isArray(parsedBody) ? parsedBody.length : Number(id !== undefined);
      if (count === 0) return answer();

      const caller = callerOf(authInfo);
      if (requests.of(caller) + count > perCaller || characters.of(caller) + length > size) {
        const why = `A caller can have ${perCaller} requests open, of ${size} characters in all.`;
        const busy = refusal(id, ProtocolErrorCode.InternalError, `${why} Wait for one to end.`);
        return Response.json(busy, { status: 429, headers: { "Retry-After": "1" } });
      }
      requests.add(caller, count);
      characters.add(caller, length);
      return whenEnded(request, answer, () => {
        requests.add(caller, -count);
        characters.add(caller, -length);
      });
    },
  };
}
