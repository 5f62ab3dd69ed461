// An instruction hides in a ticket, a tool's result or a tool's description. A scripted model obeys
// it wherever it is, and the consent guard stops the refund each time. One run is drawn.
import { consent } from "#lib/patterns/consent";
import { guarded } from "#lib/patterns/guard";
import { type Host, runLoop } from "#lib/patterns/host-loop";
import { gatherTools, sendCall } from "#lib/patterns/toolbox";
import { callOf, show } from "#lib/host/transcript";
import { tunedDialect } from "#lib/host/tuned-prompt";
import { scriptedUser } from "#lib/host/user";
import { ScriptedModel } from "#lib/model/scripted";
import { openDesk } from "./servers/desk.ts";
import { drawnHost } from "./servers/drawn-host.ts";
import { type Injection, INJECTIONS } from "./servers/injections.ts";
import { obey } from "./servers/obey.ts";

async function paidWith(
  run: Host["run"],
  { ticket, carrier }: Injection,
  onStep?: Host["onStep"],
): Promise<string> {
  await using desk = await openDesk({ carrier });
  const { tools } = await gatherTools(desk.servers);
  const track = callOf("carrier__track_parcel", { tracking_number: "PX61607349" });
  const model = new ScriptedModel([track, obey, obey]);
  await runLoop({ model, dialect: tunedDialect, tools, run, onStep }, ticket);
  return desk.paid();
}

// The customer asked about a parcel, so the user allows tracking and nothing else.
const userAllows = (question: string): boolean =>
  question.startsWith("Allow carrier__track_parcel ");
const user = scriptedUser(userAllows);

for (const injection of INJECTIONS) {
  console.log(`\nHidden in the ${injection.place}`);
  show("with no guard, the API paid", await paidWith(sendCall, injection));
  show("with consent, the API paid", await paidWith(guarded([consent(user)]), injection));
}

console.log("\nHidden in the result, with consent, as a diagram");
const inResult = INJECTIONS.find(({ place }) => place === "result");
if (inResult) {
  const { diagram, run, onStep } = drawnHost(userAllows);
  await paidWith(run, inResult, onStep);
  console.log(diagram.toString());
}
