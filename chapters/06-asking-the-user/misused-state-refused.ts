// Confirms one refund, then sends the answer back edited, incomplete, for another refund, from
// another caller and late. Only the honest one pays.
import type { Client } from "@modelcontextprotocol/client";
import { CAN_ASK } from "#lib/connect";
import { connectInProcess } from "#lib/in-process";
import { confirmed, outcomeOf, type Round } from "#lib/round-trip";
import { buildServer } from "#lib/server/build-server";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";

await using api = await startShopApi();
const services = createServices(api.env);
await using maya = await connectInProcess(() => buildServer(services, { id: "maya" }), CAN_ASK);
await using tomas = await connectInProcess(() => buildServer(services, { id: "tomas" }), CAN_ASK);

async function send(label: string, client: Client, round: Round): Promise<void> {
  const before = api.records.refunds.length;
  const outcome = await outcomeOf(client, round);
  console.log(`${label}: ${api.records.refunds.length - before} paid\n  ${outcome}`);
}

/** Rewrites the amount in the state's body, and keeps the old signature. */
function withAmount(amount: string, state = ""): string {
  const [version, body = "", signature] = state.split(".");
  const json = Buffer.from(body, "base64url").toString().replace("5.00", amount);
  return [version, Buffer.from(json).toString("base64url"), signature].join(".");
}

const refund = { order_id: "O-2476", amount: "5.00", reason: "late" };
const yes = await confirmed(maya, { name: "issue_refund", arguments: refund });
const larger = { ...yes, arguments: { ...refund, amount: "50.00" } };

await send("edited", maya, { ...larger, requestState: withAmount("50.00", yes.requestState) });
await send("missing", maya, { ...yes, requestState: undefined });
await send("another amount", maya, larger);
await send("another order", maya, { ...yes, arguments: { ...refund, order_id: "O-1873" } });
await send("another caller", tomas, yes);

// Moving the clock saves a wait.
const realNow = Date.now;
Date.now = () => realNow() + 6 * 60_000;
await send("six minutes late", maya, yes);
Date.now = realNow;

await send("as it was given", maya, yes);
