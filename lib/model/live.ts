// A model behind any OpenAI-compatible endpoint.
import { z } from "zod";
import { describeIssues } from "../system/json-file.ts";
import { tryParseJson } from "../patterns/json.ts";
import { messageOf, printable, shorten } from "../patterns/text.ts";
import { type Model, ModelError, type ModelReply, NativeToolCall } from "../patterns/model.ts";

export interface Endpoint {
  /** The base address, which ends in /v1. */
  url: string;
  model: string;
  key?: string;
}

/** Sent with every request. A request's own `max_tokens` wins. */
export const SAMPLING = { temperature: 0, seed: 4217, max_tokens: 256 };

const TIMEOUT_MINUTES = 5;

const Choice = z.object({
  finish_reason: z.string(),
  message: z.object({
    content: z.string().nullish(),
    tool_calls: z.array(NativeToolCall).nullish(),
  }),
});
const Completion = z.object({ choices: z.tuple([Choice], Choice) });
const Failure = z.object({
  error: z.union([z.string(), z.object({ message: z.string() }).transform((e) => e.message)]),
});

const ADVICE: Record<number, string> = {
  401: "Set OPENAI_API_KEY to a key for this endpoint.",
  404: "Check the model's name, and that the URL ends in /v1.",
  429: "The endpoint is limiting your requests. Wait, then try again.",
  503: "The model may still be loading. Wait, then try again.",
};

export function liveModel({ url, model, key }: Endpoint): Model {
  const address = `${url.replace(/\/+$/, "")}/chat/completions`;
  const fail = (cause: string): never => {
    // Some endpoints quote a rejected key back.
    const message = `The model's endpoint ${cause}`;
    throw new ModelError(printable(key ? message.replaceAll(key, "[redacted]") : message));
  };

  return {
    name: `${model} (live)`,
    async reply(request) {
      const { status, text } = await fetch(address, {
        method: "POST",
        headers: {
          "Content-Type": "application/json",
          ...(key && { Authorization: `Bearer ${key}` }),
        },
        body: JSON.stringify({ model, ...SAMPLING, ...request }),
        signal: AbortSignal.timeout(TIMEOUT_MINUTES * 60_000),
      })
        .then(async (response) => ({ status: response.status, text: await response.text() }))
        .catch((error: unknown) => {
          const cause = error instanceof Error && error.cause ? error.cause : error;
          return fail(`at ${new URL(address).host} gave no answer: ${messageOf(cause)}`);
        });
      return readCompletion(status, key ? text.replaceAll(key, "[redacted]") : text, fail);
    },
  };
}

function readCompletion(status: number, text: string, fail: (cause: string) => never): ModelReply {
  const body = tryParseJson(text);
  const failure = Failure.safeParse(body);
  if (failure.success || status >= 400 || body === undefined) {
    const said = /^\s*</.test(text) ? "a web page, not JSON" : (failure.data?.error ?? text);
    fail(`answered ${status}: ${shorten(said || "nothing", 300)}. ${ADVICE[status] ?? ""}`.trim());
  }
  const completion = Completion.safeParse(body);
  if (!completion.success) fail(`sent no chat completion: ${describeIssues(completion.error)}`);

  const [{ finish_reason, message }] = completion.data.choices;
  const calls = message.tool_calls?.length ? { tool_calls: message.tool_calls } : {};
  return { content: message.content ?? "", finish_reason, ...calls };
}
