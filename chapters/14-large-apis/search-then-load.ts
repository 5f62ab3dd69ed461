// A host offers its model one tool, which searches for others, and adds what it finds to the next
// request. The model's replies are scripted.
import { z } from "zod";
import { ScriptedModel } from "#lib/model/scripted";
import { searchFor } from "#lib/patterns/tool-search";
import { tokensOf } from "./host/tokens.ts";
import { OPERATIONS } from "./servers/back-office.ts";

const SEARCH_TOOLS = {
  name: "search_tools",
  description: "Find tools by a verb and a noun, such as 'create coupon'. You can then call them.",
  inputSchema: { type: "object", properties: { query: { type: "string" } }, required: ["query"] },
};
const Call = z.object({ name: z.string(), query: z.string().default("") });

const search = searchFor(OPERATIONS);
const offered = new Set<{ name: string; inputSchema: object }>([SEARCH_TOOLS]);
const model = new ScriptedModel([
  '{"name": "get_gift_card"}',
  '{"name": "search_tools", "query": "get gift card"}',
  '{"name": "get_gift_card"}',
]);

for (const turn of [1, 2, 3]) {
  const tools = [...offered];
  console.log(`turn ${turn}: ${tools.length} offered, ${tokensOf(tools)} tokens`);
  const messages = [{ role: "user", content: "How much is left on gift card 12?" } as const];
  const call = Call.parse(JSON.parse((await model.reply({ messages, tools })).content));

  if (call.name === SEARCH_TOOLS.name) {
    const found = search(call.query);
    for (const tool of found) offered.add(tool);
    console.log(`  found: ${found.map(({ name }) => name).join(", ")}`);
  } else {
    const loaded = tools.some(({ name }) => name === call.name);
    console.log(
      `  ${call.name}: ${loaded ? "goes to the host's guards" : "not loaded, so not run"}`,
    );
  }
}
console.log(`with every tool, each turn: ${tokensOf(OPERATIONS)} tokens`);
