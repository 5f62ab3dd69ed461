import type { z } from "zod";
import type { Guard } from "./guard.ts";

/**
 * Lets arguments go to an untrusted server only in a shape that the host wrote down. The server's
 * own schema is no guard, as the server chooses it. Use strict objects: the arguments go unchanged.
 */
export function sendOnly(shapes: Record<string, z.ZodType>): Guard {
  const byTool = new Map(Object.entries(shapes));

  return ({ tool, arguments: args }) => {
    if (tool.server.trusted) return { allowed: true, reason: "the server may see any data" };
    return byTool.get(tool.name)?.safeParse(args).success
      ? { allowed: true, reason: "the arguments have the agreed shape" }
      : { allowed: false, reason: `those arguments may not go to the ${tool.server.label} server` };
  };
}
