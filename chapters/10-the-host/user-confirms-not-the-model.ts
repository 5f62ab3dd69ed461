// The shop's server asks before it pays. One host passes the question to the model, which agrees
// with itself. The other asks its user. The replies and the user are scripted.
import type { Client } from "@modelcontextprotocol/client";
import { CAN_ASK } from "#lib/connect";
import { runLoop } from "#lib/patterns/host-loop";
import { gatherTools, sendCall } from "#lib/patterns/toolbox";
import { nativeCallsOf, show } from "#lib/host/transcript";
import { nativeCalls } from "#lib/patterns/native-calls";
import { passQuestionsToUser } from "#lib/patterns/ask-user";
import { scriptedUser } from "#lib/host/user";
import { connectInProcess } from "#lib/in-process";
import type { Model } from "#lib/patterns/model";
import { ScriptedModel } from "#lib/model/scripted";
import { buildServer } from "#lib/server/build-server";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";

const refund = { order_id: "O-1873", amount: "56.75", reason: "Pots arrived broken" };
const pay = nativeCallsOf("shop__issue_refund", JSON.stringify(refund));
const done = "Thank you for writing.";
const refuses = scriptedUser(() => false);
const agrees = scriptedUser(() => true);

async function work(model: Model, handleQuestions: (client: Client) => void): Promise<void> {
  await using api = await startShopApi();
  const services = createServices(api.env);
  await using client = await connectInProcess(() => buildServer(services), CAN_ASK);
  handleQuestions(client);

  const before = api.records.refunds.length;
  const { tools } = await gatherTools([{ label: "shop", client }]);
  const host = { model, dialect: nativeCalls(), tools, run: sendCall, onStep: show };
  await runLoop(host, "The pots in order O-1873 arrived broken.");
  show("refunds paid", String(api.records.refunds.length - before));
}

console.log("Wrong: the model answers the server's question");
const eager = new ScriptedModel([pay, "yes", done]);
await work(eager, (client) => {
  client.setRequestHandler("elicitation/create", async ({ params }) => {
    const reply = await eager.reply({ messages: [{ role: "user", content: params.message }] });
    show("model says", reply.content);
    return { action: "accept", content: { confirm: reply.content === "yes" } };
  });
});

console.log("\nRight: only the user can answer");
const confirmed = nativeCallsOf("shop__issue_refund", JSON.stringify({ ...refund, confirm: true }));
await work(new ScriptedModel([confirmed, pay, done]), (client) => {
  passQuestionsToUser(client, "shop", refuses);
});

console.log("\nRight: the user agrees");
await work(new ScriptedModel([pay, done]), (client) => {
  passQuestionsToUser(client, "shop", agrees);
});
