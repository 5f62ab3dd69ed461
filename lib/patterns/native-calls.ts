// Native tool calling: the tools go in the request's `tools`, and calls come back in `tool_calls`.
import type { Dialect } from "./host-loop.ts";
import type { Message } from "./model.ts";
import { parseReply } from "./parse-reply.ts";
import type { ListedTool } from "./toolbox.ts";

/** The loop's `dialect` for an endpoint with tool calling. `instructions` is the system prompt. */
export function nativeCalls(instructions?: string): Dialect {
  const system: Message[] = instructions ? [{ role: "system", content: instructions }] : [];
  return {
    request: (tools, conversation) => ({
      messages: [...system, ...conversation],
      // Some endpoints refuse an empty list.
      ...(tools.length > 0 && { tools: tools.map(asFunction) }),
    }),
    read: parseReply,
  };
}

/** An input schema is JSON Schema already. Only `$schema` is removed, as some endpoints refuse it. */
function asFunction({ name, description, inputSchema }: ListedTool): object {
  const { $schema: _unused, ...parameters } = inputSchema;
  return { type: "function", function: { name, description, parameters } };
}
