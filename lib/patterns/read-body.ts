// Parses JSON bodies within a budget. This comes before any token check, so it knows no caller.
import { isJsonContentType } from "@modelcontextprotocol/server";
import type { MiddlewareHandler } from "hono";
import { refusal } from "./callers.ts";
import { endOfString } from "./json.ts";

const MIB = 1024 * 1024;
const LARGEST = 4 * MIB;
/** 4 MiB of empty objects would take 90 MB of heap, and stop every other call while it is parsed. */
const MOST_VALUES = 200_000;
/** This much of each body is free, so that large bodies never keep an ordinary call out. */
const FREE = 16 * 1024;

/** Sets `parsedBody`. The requests that have no response yet share `budget` bytes. */
export function readJsonBody(budget = 5 * MIB): MiddlewareHandler {
  let left = budget;
  return async (c, next) => {
    if (!isJsonContentType(c.req.header("Content-Type"))) return next();
    if (Number(c.req.header("Content-Length")) > LARGEST) return tooLarge();

    let taken = 0;
    /** Makes this request's part of the budget `bytes`, if there is room. */
    function hold(bytes: number): boolean {
      if (bytes > left + taken) return false;
      left += taken - bytes;
      taken = bytes;
      return true;
    }

    async function parse(): Promise<Response | undefined> {
      const decoder = new TextDecoder();
      let text: string | undefined = "";
      let bytes = 0;
      for await (const chunk of c.req.raw.body?.values({ preventCancel: true }) ?? []) {
        bytes += chunk.length;
        if (bytes > LARGEST) return tooLarge();
        if (text !== undefined && hold(Math.max(0, bytes - FREE))) {
          text += decoder.decode(chunk, { stream: true });
        } else {
          // The rest is read and thrown away, as a proxy may use this connection for others.
          text = undefined;
          hold(0);
        }
      }
      if (text === undefined) return busy();
      if (hasTooManyValues(text)) return tooLarge(`${MOST_VALUES} JSON values`);
      c.set("parsedBody", JSON.parse(text + decoder.decode()));
      return undefined;
    }

    try {
      const refused = await parse().catch(() => c.text("Invalid JSON", 400));
      return refused ?? (await next());
    } finally {
      hold(0);
    }
  };
}

/** Each value in an object or an array follows one of these three marks. */
function hasTooManyValues(text: string): boolean {
  const marks = /[",[{]/g;
  let values = 0;
  for (let mark = marks.exec(text); mark; mark = marks.exec(text)) {
    if (mark[0] === '"') marks.lastIndex = endOfString(text, mark.index) + 1;
    else if (++values > MOST_VALUES) return true;
  }
  return false;
}

function tooLarge(limit = `${LARGEST} bytes`): Response {
  const why = `Payload Too Large: Request body must not exceed ${limit}`;
  return Response.json(refusal(undefined, -32000, why), { status: 413 });
}

function busy(): Response {
  const why = "The server is busy with large requests. Try again.";
  const headers = { "Retry-After": "1" };
  return Response.json(refusal(undefined, -32000, why), { status: 503, headers });
}
