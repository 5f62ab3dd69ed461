// The shop's server asks before it pays. One host passes the question to the model, which agrees
// with itself. The other asks its user. The replies and the user are scripted.
import type { Client } from "@modelcontextprotocol/client";
import { CAN_ASK } from "#lib/connect";
import { workTicket } from "#lib/host/loop";
import { gatherTools, sendCall } from "#lib/patterns/toolbox";
import { answerOf, callOf, show } from "#lib/host/transcript";
import { tunedDialect } from "#lib/host/tuned-prompt";
import { passQuestionsToUser } from "#lib/patterns/ask-user";
import { scriptedUser } from "#lib/host/user";
import { connectInProcess } from "#lib/in-process";
import type { Model } from "#lib/patterns/model";
import { ScriptedModel } from "#lib/model/scripted";
import { buildServer } from "#lib/server/build-server";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";

const refund = { order_id: "O-1873", amount: "56.75", reason: "Pots arrived broken" };
const pay = callOf("shop__issue_refund", refund);
const done = answerOf("Thank you for writing.");

async function work(model: Model, handleQuestions: (shop: Client) => void): Promise<void> {
  await using api = await startShopApi();
  const services = createServices(api.env);
  await using shop = await connectInProcess(() => buildServer(services), CAN_ASK);
  handleQuestions(shop);

  const before = api.records.refunds.length;
  const { tools } = await gatherTools([{ label: "shop", client: shop }]);
  const host = { model, dialect: tunedDialect, tools, run: sendCall, onStep: show };
  await workTicket(host, "The pots in order O-1873 arrived broken.");
  show("refunds paid", String(api.records.refunds.length - before));
}

console.log("Wrong: the model answers the server's question");
const eager = new ScriptedModel([pay, "yes", done]);
await work(eager, (shop) => {
  shop.setRequestHandler("elicitation/create", async ({ params }) => {
    const reply = await eager.reply({ messages: [{ role: "user", content: params.message }] });
    show("model says", reply.content);
    return { action: "accept", content: { confirm: reply.content === "yes" } };
  });
});

console.log("\nRight: the user answers, though the model tries to");
const confirmed = callOf("shop__issue_refund", { ...refund, confirm: true });
await work(new ScriptedModel([confirmed, pay, done]), (shop) => {
  passQuestionsToUser(
    shop,
    "shop",
    scriptedUser(() => false),
  );
});

console.log("\nRight: the user agrees");
await work(new ScriptedModel([pay, done]), (shop) => {
  passQuestionsToUser(
    shop,
    "shop",
    scriptedUser(() => true),
  );
});
