// Scripted replies misbehave on cue. Bad ones run nothing, and every way of going on for ever meets
// a limit.
import { type Host, runLoop } from "#lib/patterns/host-loop";
import type { ModelReply } from "#lib/patterns/model";
import { gatherTools, sendCall } from "#lib/patterns/toolbox";
import { nativeCallsOf, show } from "#lib/host/transcript";
import { nativeCalls } from "#lib/patterns/native-calls";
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
await using client = await connectInProcess(() => buildServer(services));
const { tools } = await gatherTools([{ label: "shop", client }]);

async function play(title: string, script: ScriptedReply[], more?: Partial<Host>): Promise<void> {
  console.log(`\n${title}`);
  requests = 0;
  const model = new ScriptedModel(script);
  const host = { model, dialect: nativeCalls(), tools, run: sendCall, ...more };
  const ending = await runLoop(host, "What can you refund on order O-1873?");
  show(ending.kind, ending.text);
  show("replies used", String(model.requests.length));
  show("requests to the API", String(requests));
}

const quote = (...texts: string[]): ModelReply => nativeCallsOf("shop__quote_refund", ...texts);
const ORDER = '{"order_id":"O-1873"}';
const good = quote(ORDER);
const four = quote(ORDER, ORDER, ORDER, ORDER);
const broken = quote('{"order_id":"O-1873"]');
// This one would parse. Only finish_reason says that the model had not finished.
const cut = { ...good, finish_reason: "length" };

console.log(`model: ${new ScriptedModel([]).name}`);
await play("Cut, malformed, empty", [cut, broken, "", good], { onStep: show });
await play("Malformed, then right", [broken, good, "Up to 56.75."], { onStep: show });
await play("The same call for ever", Array<ModelReply>(20).fill(good));
await play("Four calls in each reply", Array<ModelReply>(20).fill(four));

const search = nativeCallsOf("shop__find_orders", '{"customer_email":"greta.keane@example.com"}');
await play("A result over the limit", [search, "I found your orders."], {
  limits: { resultLength: 60 },
  onStep: show,
});
