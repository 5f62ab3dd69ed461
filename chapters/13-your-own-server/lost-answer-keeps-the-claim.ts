// Sends one confirmation twice: when the API has answered, and when its answer was lost.
import { CAN_ASK } from "#lib/connect";
import { connectInProcess } from "#lib/in-process";
import { confirmed, outcomeOf } from "#lib/round-trip";
import { buildServer } from "#lib/template/server";
import { createServices } from "#lib/template/services";
import { startTracker } from "./servers/tracker.ts";

await using api = await startTracker();
const services = await createServices(api.settings);
await using client = await connectInProcess(() => buildServer(services), CAN_ASK);

async function confirmOnceAndSendTwice(title: string): Promise<void> {
  api.created = 0;
  const yes = await confirmed(client, { name: "create_issue", arguments: { title } });
  console.log(`  sent: ${await outcomeOf(client, yes)}`);
  console.log(`  sent again: ${await outcomeOf(client, yes)}`);
  console.log(`  created: ${api.created}`);
}

console.log("The API's answer arrives");
await confirmOnceAndSendTwice("Search ignores accents");

console.log("The API's answer is lost");
api.losesAnswers = true;
await confirmOnceAndSendTwice("Dates are a day out");
