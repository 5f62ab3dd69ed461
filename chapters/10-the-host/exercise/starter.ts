// Exercise 10: this loop trusts the model. Make it safe, and make it stop.
import type { Client } from "@modelcontextprotocol/client";
import { z } from "zod";
import type { Message, Model } from "#lib/patterns/model";
import { textOf } from "#lib/patterns/results";

const Arguments = z.record(z.string(), z.unknown());

export async function assist(
  client: Client,
  model: Model,
  question: string,
): Promise<string | null> {
  const offered = (await client.listTools()).tools.filter(({ name }) => name === "check_stock");
  const tools = offered.map(({ name, description, inputSchema }) => ({
    type: "function",
    function: { name, description, parameters: inputSchema },
  }));
  const messages: Message[] = [{ role: "user", content: question }];

  while (true) {
    const { content, tool_calls } = await model.reply({ messages, tools });
    if (!tool_calls?.length) return content;

    messages.push({ role: "assistant", content, tool_calls });
    for (const { id, function: call } of tool_calls) {
      const given = call.arguments;
      const args = Arguments.parse(typeof given === "string" ? JSON.parse(given) : given);
      const result = await client.callTool({ name: call.name, arguments: args });
      messages.push({ role: "tool", tool_call_id: id, content: textOf(result) });
    }
  }
}
