import type { Dialect } from "../patterns/host-loop.ts";
import { parseReply } from "../patterns/parse-reply.ts";
import { firstPrompt } from "./prompt.ts";

export type { Dialect };

/** Chapter 1's way: the tools are in the prompt, and calls are found in free text. */
export const firstDialect: Dialect = {
  request: (tools, conversation) => ({
    messages: [{ role: "system", content: firstPrompt(tools) }, ...conversation],
  }),
  read: parseReply,
};
