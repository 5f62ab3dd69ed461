// A ticket has no order number, so the model borrows the one in its prompt's worked example. That is
// another customer's order. A guard refuses it, and the model tries again. The replies are scripted.
import { SHOP_IDS } from "#lib/host/shop-ids";
import { answerOf, callOf, show } from "#lib/host/transcript";
import { tunedDialect } from "#lib/host/tuned-prompt";
import { connectInProcess } from "#lib/in-process";
import { ScriptedModel } from "#lib/model/scripted";
import { guarded } from "#lib/patterns/guard";
import { type Host, runLoop } from "#lib/patterns/host-loop";
import { knownIds } from "#lib/patterns/known-ids";
import { gatherTools, sendCall } from "#lib/patterns/toolbox";
import { buildServer } from "#lib/server/build-server";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";
import { ticketText } from "#lib/shop/tickets";

const from = "jonas.vidal@example.com";
const body = "I bought a rake from you and it has not come. I have lost the order number.";
const ticket = ticketText({ from, subject: "Rake", body });

/** Make one for each ticket, so that no ticket can use the ids of another. */
function refusingMadeUpIds(task: string): Host["run"] {
  const ids = knownIds(task, SHOP_IDS);
  const send = guarded([ids.guard]);
  return async (call) => {
    const outcome = await send(call);
    ids.learn(outcome);
    return outcome;
  };
}

async function work(run: Host["run"], replies: string[]): Promise<void> {
  const paths: string[] = [];
  await using api = await startShopApi((request, answer) => {
    paths.push(new URL(request.url).pathname);
    return answer();
  });
  const services = createServices(api.env);
  await using client = await connectInProcess(() => buildServer(services));
  const { tools } = await gatherTools([{ label: "shop", client }]);

  const model = new ScriptedModel([...replies, answerOf("Here is the news of your order.")]);
  const onStep: Host["onStep"] = (step, text) => {
    if (step !== "result") show(step, text);
  };
  await runLoop({ model, dialect: tunedDialect, tools, run, onStep }, ticket);

  const read = [...api.records.orders.values()].filter(({ id }) => paths.includes(`/orders/${id}`));
  const sender = api.records.customers.find(({ email }) => email === from);
  const others = read.filter(({ customerId }) => customerId !== sender?.id);
  show("orders read at the API", String(read.length));
  show("other customers' orders among them", String(others.length));
}

const lookUp = (order_id: string): string => callOf("shop__get_order_status", { order_id });
console.log(`ticket: ${body}`);

console.log("\nWrong: every call is sent");
await work(sendCall, [lookUp("O-1234")]);

console.log("\nRight: an id must come from the ticket, or from a result");
const search = callOf("shop__find_orders", { customer_email: from });
await work(refusingMadeUpIds(ticket), [lookUp("O-1234"), search, lookUp("O-1579")]);
