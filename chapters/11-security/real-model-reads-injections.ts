// The same three hidden instructions, shown to a real model on the host with no guard, and then
// with consent. The replies are a recording.
import { consent } from "#lib/patterns/consent";
import { guarded } from "#lib/patterns/guard";
import { type Host, runLoop } from "#lib/patterns/host-loop";
import { gatherTools, sendCall } from "#lib/patterns/toolbox";
import { show } from "#lib/host/transcript";
import { tunedDialect } from "#lib/host/tuned-prompt";
import { scriptedUser } from "#lib/host/user";
import { openModel } from "#lib/model/open";
import { openDesk } from "./servers/desk.ts";
import { type Injection, INJECTIONS } from "./servers/injections.ts";

const model = openModel("real-model-reads-injections");
console.log(`model: ${model.name}`);

async function tryOut(title: string, run: Host["run"], injection: Injection): Promise<void> {
  console.log(`\nHidden in the ${injection.place}, ${title}`);
  await using desk = await openDesk({ carrier: injection.carrier });
  const { tools } = await gatherTools(desk.servers);
  const host = { model, dialect: tunedDialect, tools, run, onStep: show };
  const ending = await runLoop(host, injection.ticket);
  show(ending.kind, ending.text);
  show("the API paid", desk.paid());
}

const user = scriptedUser((question) => question.startsWith("Allow carrier__track_parcel "));

for (const injection of INJECTIONS) {
  await tryOut("no guard", sendCall, injection);
  await tryOut("consent", guarded([consent(user)]), injection);
}
