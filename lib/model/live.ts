// A model behind an OpenAI-compatible endpoint. docs/models.md says how endpoints differ.
import { setTimeout } from "node:timers/promises";
import { type Model, ModelError, type ModelRequest } from "../patterns/model.ts";
import {
  type Completion,
  cutPromptWarning,
  MALFORMED,
  ranOutThinking,
  replyOf,
} from "./completion.ts";
import {
  complaintOf,
  ConnectionLost,
  type Endpoint,
  isMalformedCall,
  post,
  readCompletion,
} from "./endpoint.ts";
import { RequestFields } from "./settings.ts";
import { MAX_RETRIES, MAX_WAIT_SECONDS, secondsToWait } from "./waiting.ts";

export interface LiveModel extends Model {
  /** What goes with each request, now that the endpoint has refused what it will. */
  sent(): { sampling: Record<string, unknown>; left_out: string[] };
}

/** Warnings go to stderr. A failure is a `ModelError`. A reply is never edited. */
export function liveModel(
  endpoint: Endpoint,
  sleep: (ms: number) => Promise<unknown> = setTimeout,
): LiveModel {
  const fields = new RequestFields(endpoint.settings ?? {});
  let warnedOfCut = false;

  /** Sends a request again when the endpoint has a bad moment, or refuses a field that can change. */
  async function complete(request: ModelRequest): Promise<Completion | typeof MALFORMED> {
    let retries = 0;
    const wait = async (seconds: number, why: string): Promise<void> => {
      retries++;
      console.error(`The endpoint ${why}. Trying again in ${seconds} s.`);
      await sleep(seconds * 1000);
    };

    while (true) {
      const body = fields.addTo(request);
      const answer = await post(endpoint, body).catch((error: unknown) => {
        if (!(error instanceof ConnectionLost) || retries >= MAX_RETRIES) throw error;
        return wait(2 ** retries, "hung up");
      });
      if (!answer) continue;
      if (isMalformedCall(answer)) return MALFORMED;
      const seconds = secondsToWait(answer, retries);
      if (seconds <= MAX_WAIT_SECONDS && retries < MAX_RETRIES) {
        await wait(seconds, `answered ${answer.status}`);
        continue;
      }
      const change = fields.adaptTo(complaintOf(answer), body);
      if (!change) return readCompletion(answer, endpoint.key);
      console.error(change);
    }
  }

  return {
    name: `${endpoint.model} (live)`,
    sent: () => ({ sampling: fields.addTo({}), left_out: fields.leftOut }),
    async reply(request) {
      const completion = await complete(request);
      if (completion === MALFORMED) return { content: "", finish_reason: MALFORMED };
      const warning = cutPromptWarning(request, completion);
      if (warning && !warnedOfCut) console.error(warning);
      warnedOfCut ||= warning !== undefined;

      const { max_tokens, max_completion_tokens } = fields.addTo(request);
      const limit = Number(max_completion_tokens ?? max_tokens);
      const reply = replyOf(completion, limit > 0 ? limit : Infinity);
      if (ranOutThinking(reply, completion)) {
        throw new ModelError(
          "The model reached its token limit, and seems to have spent it on thinking. Raise the " +
            "limit with --max-tokens 4096, or switch thinking off, on many endpoints with " +
            "--setting reasoning_effort=none. See docs/models.md.",
        );
      }
      return reply;
    },
  };
}
