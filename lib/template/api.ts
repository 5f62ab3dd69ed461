// The one place that knows how to call your API, and what its failures mean to a model.
import { z } from "zod";
import { type ApiRequest, ApiUnanswered, connectToApi } from "../patterns/call-api.ts";
import { tryParseJson } from "../patterns/json.ts";
import { ToolError } from "../patterns/mask-errors.ts";
import { shorten } from "../patterns/text.ts";
import type { Settings } from "./settings.ts";

/** Returns the answer's JSON, or null if it has no body. Parse it with a schema. */
export type Api = (request: ApiRequest) => Promise<unknown>;

const Refusal = z.object({ message: z.string() });

export function createApi({ API_URL, API_KEY, API_TIMEOUT_MS }: Settings): Api {
  const headers = { Authorization: `Bearer ${API_KEY}` };
  const send = connectToApi({ url: API_URL, headers, timeoutMs: API_TIMEOUT_MS }, read);
  return (request) =>
    send(request).catch((error: unknown) => {
      // A write that was sent may have been made, so the model must not hear "try again".
      const reads = (request.method ?? "GET") === "GET";
      if (!(error instanceof ApiUnanswered) || (!reads && error.reason !== "busy")) throw error;
      throw new ToolError(`${error.message} Try again later.`);
    });
}

/** A `ToolError` reaches the model. Any other error reaches only the log. */
async function read(response: Response): Promise<unknown> {
  const { status } = response;
  const text = await response.text();
  if (response.ok) return JSON.parse(text || "null");
  if (status >= 500) throw new Error(`The API answered ${status}.`);
  if (status === 404) {
    // If every call ends here, API_URL is wrong.
    console.error(`The API answered 404 for ${new URL(response.url).pathname}.`);
    throw new ToolError("The API has no such record. Check the arguments.");
  }
  if (status === 429) throw new ToolError("The API has had too many calls. Try again later.");
  if (status === 401 || status === 403) {
    console.error(`The API answered ${status}. Check API_KEY, and what it may do.`);
    throw new ToolError("The API does not let this server do that. Do not try again.");
  }
  const why = Refusal.safeParse(tryParseJson(text)).data?.message ?? `status ${status}`;
  throw new ToolError(`The API refused: ${shorten(why, 300)}`);
}
