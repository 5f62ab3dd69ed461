// Two replicas stand behind a round-robin proxy. A refund is asked on one and confirmed on the
// other, which dies between paying and answering. The client confirms again, and is paid once.
import { randomBytes } from "node:crypto";
import { isInputRequiredResult, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { connect } from "#lib/connect";
import { serveOnLoopback } from "#lib/loopback";
import { textOf } from "#lib/patterns/results";
import { startShopApi } from "#lib/shop/api";
import { messageOf } from "#lib/patterns/text";
import { Diagram } from "#lib/wire/diagram";
import { type Replica, roundRobin, startReplica } from "./servers/cluster.ts";

const diagram = new Diagram("Client", "Proxy", "A", "B", "API");

// Replica A will get the confirmation. It is killed after the API has paid, and before it hears so.
await using api = await startShopApi(async (request, answer) => {
  const response = await answer();
  if (request.method !== "POST") return response;
  diagram.note("API", `POST /refunds, ${refundsMade()} paid in all`);
  if (response.status === 201) {
    diagram.note("A", "is killed");
    await a.kill();
  }
  return response;
});
const refundsBefore = api.records.refunds.length;
const refundsMade = (): number => api.records.refunds.length - refundsBefore;

// The replicas share the API, and the key that signs round-trip state.
const env = { ...api.env, SHOP_STATE_KEY: randomBytes(32).toString("hex") };
const starting = startReplica("B", env);
await using a: Replica = await startReplica("A", env);
await using b = await starting;
const balancer = roundRobin([a, b], diagram);
await using proxy = await serveOnLoopback({
  fetch: (request) => diagram.exchange("Client", "Proxy", request, () => balancer.fetch(request)),
});

await using client = await connect(new StreamableHTTPClientTransport(new URL(proxy.url)), {
  capabilities: { elicitation: { form: {} } },
});

console.log("Ask");
const refund = {
  name: "issue_refund",
  arguments: { order_id: "O-2476", amount: "12.50", reason: "Chipped lid" },
};
const asked = await client.callTool(refund, { allowInputRequired: true });
if (!isInputRequiredResult(asked)) throw new Error("Expected a question.");
console.log(`  result: ${asked.resultType}`);

const confirmed = {
  ...refund,
  inputResponses: { refund: { action: "accept", content: { confirm: true } } },
  requestState: asked.requestState,
};

console.log("Confirm");
console.log(`  client: ${await client.callTool(confirmed).then(textOf, messageOf)}`);
console.log(`  refunds so far: ${refundsMade()}`);

console.log("Send the same confirmation again");
console.log(`  client: ${textOf(await client.callTool(confirmed))}`);

console.log(`  refunds in all: ${refundsMade()}`);

console.log(`\n${diagram.toString()}`);
