// The loop on a real model's `tool_calls`, from a recording. It prints what goes to the model and
// what comes back, and draws the run.
import { show } from "#lib/host/transcript";
import { connectInProcess } from "#lib/in-process";
import { openModel } from "#lib/model/open";
import { type Host, runLoop } from "#lib/patterns/host-loop";
import { sortedJson } from "#lib/patterns/json";
import type { Model } from "#lib/patterns/model";
import { nativeCalls } from "#lib/patterns/native-calls";
import { gatherTools, sendCall } from "#lib/patterns/toolbox";
import { buildServer } from "#lib/server/build-server";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";
import { Diagram } from "#lib/wire/diagram";

const dialect = nativeCalls(
  "You work on support tickets for Fernhill Supply. Look the facts up with a tool, then answer " +
    "the customer in one or two sentences.",
);

await using api = await startShopApi();
const services = createServices(api.env);
await using client = await connectInProcess(() => buildServer(services));
const listed = await gatherTools([{ label: "shop", client }]);
const tools = listed.tools.filter(({ name }) => name === "shop__get_order_status");

const recorded = openModel("native-tool-calls");
console.log(`model: ${recorded.name}`);
console.log(`tools: ${sortedJson(dialect.request(tools, []).tools)}`);

// `model` and `run` only pass things on, and print and draw what they pass.
const diagram = new Diagram("Model", "Host", "Server");
const model: Model = {
  name: recorded.name,
  async reply(request) {
    show("sent", sortedJson(request.messages.at(-1)));
    diagram.request("Host", "Model", request.messages.map(({ role }) => role).join(", "));
    const reply = await recorded.reply(request);
    show("received", sortedJson(reply));
    diagram.response("Model", "Host", reply.tool_calls ? "tool_calls" : "content");
    return reply;
  },
};
const run: Host["run"] = async (call) => {
  diagram.request("Host", "Server", `tools/call ${call.tool.definition.name}`);
  const outcome = await sendCall(call);
  diagram.response("Server", "Host", outcome.isError ? "isError" : "result");
  return outcome;
};

const ending = await runLoop({ model, dialect, tools, run }, "Has my order O-1942 been sent?");
show(ending.kind, ending.text);
console.log(`\n${diagram.toString()}`);
