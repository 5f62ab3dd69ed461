// Parses JSON bodies within a budget. This comes before any token check, so it knows no caller.
import { isJsonContentType } from "@modelcontextprotocol/server";
import type { MiddlewareHandler } from "hono";
import { refusal } from "./callers.ts";

const MIB = 1024 * 1024;
const LARGEST = 4 * MIB;
/** This much of each body is free, so that large bodies never keep an ordinary call out. */
const FREE = 16 * 1024;

/** Sets `parsedBody`. The requests that have no response yet share `budget` bytes. */
export function readJsonBody(budget = 5 * MIB): MiddlewareHandler {
  let left = budget;
  return async (c, next) => {
    if (!isJsonContentType(c.req.header("Content-Type"))) return next();
    let taken = 0;

    async function parse(): Promise<Response | undefined> {
      const tooLarge = `Payload Too Large: Request body must not exceed ${LARGEST} bytes`;
      if (Number(c.req.header("Content-Length")) > LARGEST) return refuse(413, tooLarge);
      const reader = c.req.raw.body?.getReader();
      const decoder = new TextDecoder();
      let [text, bytes] = ["", 0];
      for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
        bytes += chunk.value.length;
        if (bytes > LARGEST) return refuse(413, tooLarge);
        const more = Math.max(0, bytes - FREE) - taken;
        if (more > left) return refuse(503, "The server is busy with large requests. Try again.");
        left -= more;
        taken += more;
        text += decoder.decode(chunk.value, { stream: true });
      }
      c.set("parsedBody", JSON.parse(text + decoder.decode()));
      return undefined;
    }

    try {
      const refused = await parse().catch(() => c.text("Invalid JSON", 400));
      return refused ?? (await next());
    } finally {
      left += taken;
    }
  };
}

function refuse(status: 413 | 503, why: string): Response {
  const headers = status === 503 ? { "Retry-After": "1" } : undefined;
  return Response.json(refusal(undefined, -32000, why), { status, headers });
}
