// One turn through an endpoint's own tool calling: MCP tools become `tools`, and each of the
// reply's `tool_calls` becomes an MCP call and then a `tool` message. The replies are a
// recording of a real model.
import type { Dialect } from "#lib/host/dialect";
import { workTicket } from "#lib/host/loop";
import { parseReply } from "#lib/patterns/parse-reply";
import { gatherTools, sendCall } from "#lib/patterns/toolbox";
import { show } from "#lib/host/transcript";
import { connectInProcess } from "#lib/in-process";
import { sortedJson } from "#lib/patterns/json";
import type { Model } from "#lib/patterns/model";
import { openModel } from "#lib/model/open";
import { buildServer } from "#lib/server/build-server";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";

const ROLE =
  "You work on support tickets for Fernhill Supply. Look the facts up with a tool, then answer " +
  "the customer in one or two sentences.";

const native: Dialect = {
  request: (tools, conversation) => ({
    messages: [{ role: "system", content: ROLE }, ...conversation],
    tools: tools.map(
      ({ name, description, inputSchema: { $schema: _dialect, ...parameters } }) => ({
        type: "function",
        function: { name, description, parameters },
      }),
    ),
  }),
  // This reads `tool_calls` when there are any. Their arguments are JSON text, and can be broken.
  read: parseReply,
};

await using api = await startShopApi();
const services = createServices(api.env);
await using shop = await connectInProcess(() => buildServer(services));
const listed = await gatherTools([{ label: "shop", client: shop }]);
const tools = listed.tools.filter(({ name }) => name === "shop__get_order_status");

const model = openModel("native-tool-calls");
console.log(`model: ${model.name}`);
console.log(`tools: ${sortedJson(native.request(tools, []).tools)}`);

// Prints the last message of each request, and the whole of each reply.
const reply: Model["reply"] = async (request) => {
  show("sent", sortedJson(request.messages.at(-1)));
  const received = await model.reply(request);
  show("received", sortedJson(received));
  return received;
};

const host = { model: { ...model, reply }, dialect: native, tools, run: sendCall };
const ending = await workTicket(host, "Has my order O-1942 been sent?");
show(ending.kind, ending.text);
