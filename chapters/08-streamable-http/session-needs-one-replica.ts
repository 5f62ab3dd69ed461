// A 2025 client asks two replicas for a refund. It is paid only if every request reaches the replica
// that holds the client's session.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { CAN_ASK } from "#lib/connect";
import { serveOnLoopback } from "#lib/loopback";
import { closing } from "#lib/patterns/closing";
import { textOf } from "#lib/patterns/results";
import { messageOf, shorten } from "#lib/patterns/text";
import { createHttpApp } from "#lib/server/http";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";

await using api = await startShopApi();
const a = createHttpApp(createServices(api.env));
const b = createHttpApp(createServices(api.env));
const order = { order_id: "O-2476" };

/** The proxy sends a request to B if its body holds `toB`, and to A otherwise. */
async function tryOut(title: string, toB?: string): Promise<void> {
  const user = new AbortController();
  await using proxy = await serveOnLoopback({
    async fetch(request) {
      const body = await request.clone().text();
      const replica = toB && body.includes(toB) ? b : a;
      const response = await replica.fetch(request);
      // Nothing more will happen once B has the answer. This saves the wait for a timeout.
      if (replica === b && body.includes('"accept"')) user.abort("No result came.");
      return response;
    },
  });

  // With no versionNegotiation, this client speaks 2025-11-25.
  await using client = closing(new Client({ name: "shop-host", version: "0.1.0" }, CAN_ASK));
  client.setRequestHandler("elicitation/create", () => ({
    action: "accept",
    content: { confirm: true },
  }));
  await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", proxy.url)));

  const before = api.records.refunds.length;
  const lookUp = await client.callTool({ name: "get_order_status", arguments: order });
  const refund = { name: "issue_refund", arguments: { ...order, amount: "5.00", reason: "late" } };
  const outcome = await client.callTool(refund, { signal: user.signal }).then(textOf, messageOf);
  console.log(title);
  console.log(`  lookup: ${lookUp.isError ? "failed" : "answered"}`);
  console.log(`  refund: ${shorten(outcome, 50)}`);
  console.log(`  paid: ${api.records.refunds.length - before}`);
}

await tryOut("The session is on A, and the calls reach B", '"tools/call"');
await tryOut("The calls reach A, and the user's answer reaches B", '"accept"');
await tryOut("Everything reaches A");
