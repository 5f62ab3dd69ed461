// What a host needs of a model, in the shapes of the OpenAI-compatible chat API.
import { z } from "zod";

/** A call that the endpoint itself took out of the model's text. */
export const NativeToolCall = z.object({
  id: z.string().optional(),
  type: z.literal("function").optional(),
  function: z.object({
    name: z.string(),
    arguments: z.union([z.string(), z.record(z.string(), z.unknown())]),
  }),
});
export type NativeToolCall = z.infer<typeof NativeToolCall>;

export const Message = z.object({
  role: z.enum(["system", "user", "assistant", "tool"]),
  content: z.string(),
  tool_calls: z.array(NativeToolCall).optional(),
  tool_call_id: z.string().optional(),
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
