// A client that cannot show a form calls issue_refund. It gets an error, and nothing is paid.
import { type ClientCapabilities, ProtocolError } from "@modelcontextprotocol/client";
import { connectInProcess } from "#lib/in-process";
import { buildServer } from "#lib/server/build-server";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";

await using api = await startShopApi();
const services = createServices(api.env);
const before = api.records.refunds.length;

async function refundWith(capabilities: ClientCapabilities): Promise<void> {
  console.log(`capabilities: ${JSON.stringify(capabilities)}`);
  await using client = await connectInProcess(() => buildServer(services), { capabilities });
  try {
    await client.callTool({
      name: "issue_refund",
      arguments: { order_id: "O-2476", amount: "5.00", reason: "late" },
    });
  } catch (error) {
    if (!(error instanceof ProtocolError)) throw error;
    console.log(`  error ${error.code}: ${error.message}`);
    console.log(`  data: ${JSON.stringify(error.data)}`);
  }
}

await refundWith({});
await refundWith({ elicitation: { url: {} } });
console.log(`refunds: ${api.records.refunds.length - before}`);
