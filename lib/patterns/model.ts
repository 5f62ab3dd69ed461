// What a host needs of a model, in the shapes of the OpenAI-compatible chat API.
import { z } from "zod";

/** One of a reply's `tool_calls`. Unknown fields are kept: Gemini wants its signature back. */
export const NativeToolCall = z.looseObject({
  id: z.string().optional(),
  type: z.literal("function").optional(),
  function: z.looseObject({
    name: z.string(),
    arguments: z.union([z.string(), z.record(z.string(), z.unknown())]),
  }),
});
export type NativeToolCall = z.infer<typeof NativeToolCall>;

/** Where endpoints put a model's thinking. It goes back with the model's calls, as it came. */
export const Thinking = z.object({
  reasoning: z.unknown().optional(),
  reasoning_content: z.unknown().optional(),
  reasoning_details: z.unknown().optional(),
  extra_content: z.unknown().optional(),
});

export const Message = z.object({
  role: z.enum(["system", "user", "assistant", "tool"]),
  content: z.string(),
  tool_calls: z.array(NativeToolCall).optional(),
  tool_call_id: z.string().optional(),
  ...Thinking.shape,
});
export type Message = z.infer<typeof Message>;

export const ModelRequest = z.object({
  messages: z.array(Message),
  tools: z.array(z.unknown()).optional(),
  response_format: z.unknown().optional(),
  max_tokens: z.int().optional(),
});
export type ModelRequest = z.infer<typeof ModelRequest>;

export const ModelReply = z.object({
  content: z.string(),
  /** "length" means that the token limit cut the reply. */
  finish_reason: z.string(),
  tool_calls: z.array(NativeToolCall).optional(),
  /** The model's words, when it will not do as it was asked. */
  refusal: z.string().optional(),
  /** The reply used every token, though `finish_reason` does not say so. */
  at_token_limit: z.boolean().optional(),
  ...Thinking.shape,
});
export type ModelReply = z.infer<typeof ModelReply>;

export interface Model {
  /** Says where the replies come from, for an example to print. */
  name: string;
  reply(request: ModelRequest): Promise<ModelReply>;
}

/** A failure that its message explains in full, so Node prints it without a stack trace. */
export class ModelError extends Error {
  constructor(message: string) {
    super(message);
    this.stack = message;
  }
}
