// One server asks the question and another gets the answer. It works only if they share a key.
import { randomBytes } from "node:crypto";
import { CAN_ASK } from "#lib/connect";
import { connectInProcess } from "#lib/in-process";
import { confirmed, outcomeOf } from "#lib/round-trip";
import { buildServer } from "#lib/server/build-server";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";

await using api = await startShopApi();
const refund = { order_id: "O-2476", amount: "5.00", reason: "late" };

async function askOneAnswerAnother(env: Record<string, string>): Promise<string> {
  const [one, another] = [createServices(env), createServices(env)];
  await using toOne = await connectInProcess(() => buildServer(one), CAN_ASK);
  await using toAnother = await connectInProcess(() => buildServer(another), CAN_ASK);

  const yes = await confirmed(toOne, { name: "issue_refund", arguments: refund });
  return await outcomeOf(toAnother, yes);
}

console.log(`a key each: ${await askOneAnswerAnother(api.env)}`);

const SHOP_STATE_KEY = randomBytes(32).toString("base64url");
console.log(`one key: ${await askOneAnswerAnother({ ...api.env, SHOP_STATE_KEY })}`);
