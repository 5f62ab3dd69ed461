// Sends one confirmation 50 times to two replicas: with claims of their own, and with shared ones.
// Then it sends one when the store of claims is out of reach.
import { CAN_ASK } from "#lib/connect";
import { connectInProcess } from "#lib/in-process";
import { type Claims, claimsInMemory } from "#lib/patterns/act-once";
import { confirmed, outcomeOf } from "#lib/round-trip";
import { buildServer } from "#lib/template/server";
import { createServices } from "#lib/template/services";
import { startTracker } from "./servers/tracker.ts";

await using api = await startTracker();
const services = await createServices(api.settings);
const call = { name: "create_issue", arguments: { title: "Search ignores accents" } };

/** The two replicas have one state key. Each has the store of claims that it is given. */
async function sendToBoth(label: string, one: Claims, other: Claims): Promise<void> {
  await using a = await connectInProcess(() => buildServer({ ...services, claims: one }), CAN_ASK);
  await using b = await connectInProcess(
    () => buildServer({ ...services, claims: other }),
    CAN_ASK,
  );
  api.created = 0;
  const yes = await confirmed(a, call);
  const sends = Array.from({ length: 50 }, (_, n) => outcomeOf(n % 2 ? a : b, yes));
  console.log(`${label}: ${(await Promise.all(sends)).length} sent, ${api.created} created`);

  // Equal answers print once. They are sorted, as either replica may have written first.
  const answers = new Set([await outcomeOf(a, yes), await outcomeOf(b, yes)]);
  for (const answer of [...answers].sort()) console.log(`  once more, to each: ${answer}`);
}

await sendToBoth("A store each", claimsInMemory(), claimsInMemory());

// One store in memory stands for Redis here, so that the example needs no service.
const shared = claimsInMemory();
await sendToBoth("One store", shared, shared);

const down: Claims = { ...shared, claim: () => Promise.reject(new Error("The store is down.")) };
await using client = await connectInProcess(
  () => buildServer({ ...services, claims: down }),
  CAN_ASK,
);
api.created = 0;
const outcome = await outcomeOf(client, await confirmed(client, call));
console.log(`The store is down: ${api.created} created\n  ${outcome}`);
