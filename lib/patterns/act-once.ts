// Makes one confirmation cause at most one write, at an API that has no idempotency keys.
import type { z } from "zod";
import { ToolError } from "./mask-errors.ts";

/** A claim must outlive its confirmation, which by default is good for 300 s. */
export const CLAIM_SECONDS = 3_600;

export interface Claims {
  /** In one step: null for the first to ask. Later ones get the saved result, or "" if none. */
  claim(id: string): Promise<string | null>;
  save(id: string, result: string): Promise<void>;
}

const NOT_CLAIMED = "Nothing was sent, as the server cannot record writes just now. Try later.";
const USED = "This confirmation was used already. Check what it did before you ask again.";
const UNKNOWN = "The write may have been made. Check before you ask again.";

/**
 * Runs `write` for the first call with this id. A later call gets the same result, if there is one
 * by then. `write` throws a `ToolError` only when it knows that nothing was written.
 */
export async function actOnce<Result>(
  claims: Claims,
  id: string,
  schema: z.ZodType<Result>,
  write: () => Promise<unknown>,
): Promise<Result> {
  const saved = await claims.claim(id).catch((error: unknown) => fail(error, NOT_CLAIMED));
  if (saved !== null) {
    // Only the parsed result is saved, so a schema that changes a type cannot read it again.
    const earlier = saved === "" ? undefined : schema.safeParse(JSON.parse(saved));
    if (!earlier?.success) throw new ToolError(USED);
    return earlier.data;
  }

  // The claim is never given back. After a lost answer, a second try could be a second write.
  let result: Result;
  try {
    result = schema.parse(await write());
  } catch (error) {
    if (error instanceof ToolError) throw error;
    fail(error, UNKNOWN);
  }
  // The write was made, so its caller hears that even if the result cannot be saved.
  await claims.save(id, JSON.stringify(result ?? null)).catch(console.error);
  return result;
}

/** For one process. A restart forgets these, so sign confirmations with a key that it forgets too. */
export function claimsInMemory(now: () => number = Date.now): Claims {
  const claims = new Map<string, { result: string; expires: number }>();
  return {
    async claim(id) {
      // The oldest come first.
      for (const [old, { expires }] of claims) {
        if (expires > now()) break;
        claims.delete(old);
      }
      const earlier = claims.get(id);
      if (earlier) return earlier.result;
      claims.set(id, { result: "", expires: now() + CLAIM_SECONDS * 1000 });
      return null;
    },
    async save(id, result) {
      const claim = claims.get(id);
      if (claim) claim.result = result;
    },
  };
}

function fail(cause: unknown, advice: string): never {
  console.error(cause);
  throw new ToolError(advice);
}
