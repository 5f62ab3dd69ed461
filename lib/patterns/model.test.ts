import { inspect } from "node:util";
import { expect, test } from "vitest";
import { Message, ModelError } from "./model.ts";

test("a message keeps what an endpoint wants back", () => {
  const call = {
    id: "1",
    function: { name: "f", arguments: "{}", thought_signature: "s" },
    index: 0,
  };
  const message = { role: "assistant", content: "", reasoning: "Hm.", tool_calls: [call] };
  expect(Message.parse(message)).toEqual(message);
});

test("a model's error prints without a stack trace", () => {
  expect(inspect(new ModelError("No reply."))).not.toMatch(/\n\s+at /);
});
