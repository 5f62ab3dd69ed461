// Scripted replies misbehave on cue. Bad ones run nothing, and every way of going on for ever meets
// a limit.
import { type Host } from "#lib/patterns/host-loop";
import { workTicket } from "#lib/host/loop";
import { gatherTools, sendCall } from "#lib/patterns/toolbox";
import { answerOf, callOf, show } from "#lib/host/transcript";
import { tunedDialect } from "#lib/host/tuned-prompt";
import { connectInProcess } from "#lib/in-process";
import { ScriptedModel, type ScriptedReply } from "#lib/model/scripted";
import { buildServer } from "#lib/server/build-server";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";

let requests = 0;
await using api = await startShopApi((_request, answer) => {
  requests++;
  return answer();
});
const services = createServices(api.env);
await using shop = await connectInProcess(() => buildServer(services));
const { tools } = await gatherTools([{ label: "shop", client: shop }]);

async function play(title: string, script: ScriptedReply[], more?: Partial<Host>): Promise<void> {
  console.log(`\n${title}`);
  requests = 0;
  const model = new ScriptedModel(script);
  const host = { model, dialect: tunedDialect, tools, run: sendCall, ...more };
  const ending = await workTicket(host, "What can you refund on order O-1873?");
  show(ending.kind, ending.text);
  show("replies used", String(model.requests.length));
  show("requests to the API", String(requests));
}

const quote = callOf("shop__quote_refund", { order_id: "O-1873" });
const broken = '{"name": "shop__quote_refund", "arguments": {"order_id": "O-1873"]}';
// This one would parse. Only finish_reason says that the model had not finished.
const cut = { content: quote, finish_reason: "length" };

console.log(`model: ${new ScriptedModel([]).name}`);
await play("Cut, malformed, empty", [cut, broken, "", quote], { onStep: show });
await play("Malformed, then right", [broken, quote, answerOf("Up to 56.75.")], { onStep: show });
await play("The same call for ever", Array<string>(20).fill(quote));
await play("Four calls in each reply", Array<string>(20).fill(`[${Array(4).fill(quote).join()}]`));

const search = callOf("shop__find_orders", { customer_email: "greta.keane@example.com" });
await play("A result over the limit", [search, answerOf("I found your orders.")], {
  limits: { resultLength: 60 },
  onStep: show,
});
