// A guard on what leaves for a server that the user does not trust.
import type { z } from "zod";
import type { Guard } from "./guard.ts";

/**
 * Lets arguments go to an untrusted server only in a shape that the host wrote down. The server's
 * own schema is no guard, as the server chooses it.
 */
export function sendOnly(shapes: Record<string, z.ZodType>): Guard {
  const byTool = new Map(Object.entries(shapes));

  return ({ tool, arguments: args }) => {
    if (tool.server.trusted) return { allowed: true, reason: "the server may see any data" };
    const checked = byTool.get(tool.name)?.safeParse(args);
    return checked?.success && !lostAField(args, checked.data)
      ? { allowed: true, reason: "the arguments have the agreed shape" }
      : { allowed: false, reason: `those arguments may not go to the ${tool.server.label} server` };
  };
}

/** `z.object` passes an unknown field by dropping it from its copy. The original is what is sent. */
function lostAField(original: unknown, copy: unknown): boolean {
  if (typeof original !== "object" || original === null) return false;
  const kept = new Map(Object.entries(copy ?? {}));
  return Object.entries(original).some(
    ([key, value]) => !kept.has(key) || lostAField(value, kept.get(key)),
  );
}
