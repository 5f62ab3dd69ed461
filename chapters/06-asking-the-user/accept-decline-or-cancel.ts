// Gives issue_refund each answer that a user can give, and counts the refunds at the shop.
import type { ElicitResult } from "@modelcontextprotocol/client";
import { CAN_ASK } from "#lib/connect";
import { connectInProcess } from "#lib/in-process";
import { textOf } from "#lib/patterns/results";
import { buildServer } from "#lib/server/build-server";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";

await using api = await startShopApi();
const services = createServices(api.env);
await using client = await connectInProcess(() => buildServer(services), CAN_ASK);

async function refund(amount: string, answer: ElicitResult): Promise<void> {
  let questions = 0;
  client.setRequestHandler("elicitation/create", () => {
    questions++;
    return answer;
  });

  const before = api.records.refunds.length;
  const result = await client.callTool({
    name: "issue_refund",
    arguments: { order_id: "O-2476", amount, reason: "late" },
  });
  console.log(`${amount} ${JSON.stringify(answer)}`);
  console.log(`  questions: ${questions}, refunds: ${api.records.refunds.length - before}`);
  console.log(`  ${result.isError ? "tool error" : "result"}: ${textOf(result)}`);
}

await refund("5.00", { action: "accept", content: { confirm: true } });
await refund("5.00", { action: "accept", content: { confirm: false } });
await refund("5.00", { action: "decline" });
await refund("5.00", { action: "cancel" });
await refund("500.00", { action: "accept", content: { confirm: true } });
