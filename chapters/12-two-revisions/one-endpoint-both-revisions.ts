// A v1 client and a v2 client use the finished server at one address. Each reads an order, and is
// asked to confirm a refund: the v1 client in a session, and the v2 client with none.
import { type ElicitResult, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StreamableHTTPClientTransport as V1Transport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { connect } from "#lib/connect";
import { createHttpApp } from "#lib/server/http";
import { listen } from "#lib/patterns/listen";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";
import { shorten } from "#lib/patterns/text";
import { connectV1, outcomeOf } from "./clients/v1.ts";

await using api = await startShopApi();
await using endpoint = await listen(createHttpApp(createServices(api.env)));
const url = new URL(endpoint.url);

// Both clients can ask their user, who is scripted to agree.
const options = { capabilities: { elicitation: { form: {} } } };
const agree = (): ElicitResult => ({ action: "accept", content: { confirm: true } });

const v1Transport = new V1Transport(url);
await using v1 = await connectV1(v1Transport, options);
v1.setRequestHandler(ElicitRequestSchema, agree);

const v2Transport = new StreamableHTTPClientTransport(url);
await using v2 = await connect(v2Transport, options);
v2.setRequestHandler("elicitation/create", agree);

const clients = [
  { name: "v1", client: v1, transport: v1Transport },
  { name: "v2", client: v2, transport: v2Transport },
];
for (const { name, client, transport } of clients) {
  const refundsBefore = api.records.refunds.length;
  const order = await client.callTool({
    name: "get_order_status",
    arguments: { order_id: "O-1873" },
  });
  const refund = await client.callTool({
    name: "issue_refund",
    arguments: { order_id: "O-1873", amount: "5.00", reason: "A chipped pot" },
  });

  console.log(`${name} client, at ${transport.protocolVersion}`);
  console.log(`  session: ${transport.sessionId ? "yes" : "no"}`);
  console.log(`  order: ${shorten(outcomeOf(order), 42)}`);
  console.log(`  refund: ${outcomeOf(refund)}`);
  console.log(`  refunds paid: ${api.records.refunds.length - refundsBefore}`);
}
