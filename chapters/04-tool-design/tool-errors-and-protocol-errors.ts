// Makes four calls that fail. Three come back as results for the model, and one is thrown at the
// host.
import { ProtocolError } from "@modelcontextprotocol/client";
import { connectInProcess } from "#lib/in-process";
import { textOf } from "#lib/patterns/results";
import { buildServer } from "#lib/server/build-server";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";

await using api = await startShopApi();
const services = createServices(api.env);
await using client = await connectInProcess(() => buildServer(services));

async function call(name: string, input: Record<string, unknown>): Promise<void> {
  console.log(`${name} ${JSON.stringify(input)}`);
  try {
    const result = await client.callTool({ name, arguments: input });
    console.log(`  ${result.isError ? "tool error" : "result"}: ${textOf(result)}`);
  } catch (error) {
    if (!(error instanceof ProtocolError)) throw error;
    console.log(`  protocol error ${error.code}: ${error.message}`);
  }
}

await call("quote_refund", { order_id: "O-2476", amount: "12.505" });
await call("quote_refund", { order_id: "O-2476", amount: "150.00" });
await call("quote_refund", { order_id: "O-7144" });
await call("refund_quote", { order_id: "O-2476" });
