// What the limits on callers have in common: who is calling, what they hold, and how to say no.
import type { AuthInfo, JSONRPCErrorResponse, RequestId } from "@modelcontextprotocol/server";

/** Names the caller, from the verified token. With no login, give everyone the same name. */
export type CallerOf = (authInfo: AuthInfo | undefined) => string;

/** How much of something each caller holds. A caller who holds none is forgotten. */
export class Tally {
  readonly #held = new Map<string, number>();

  of(caller: string): number {
    return this.#held.get(caller) ?? 0;
  }

  add(caller: string, amount: number): void {
    const held = this.of(caller) + amount;
    if (held === 0) this.#held.delete(caller);
    else this.#held.set(caller, held);
  }
}

/** The length of a message as JSON. One that is nested too deeply to write is endless. */
export function sizeOf(message: unknown): number {
  try {
    return JSON.stringify(message ?? null).length;
  } catch {
    return Infinity;
  }
}

export function refusal(
  id: RequestId | undefined,
  code: number,
  message: string,
): JSONRPCErrorResponse {
  return { jsonrpc: "2.0", id, error: { code, message } };
}
