// Shuts the server down while a call and a subscription are open. With time to finish, the call
// gets its result. With none, it is lost.
import { EventEmitter, once } from "node:events";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { connect } from "#lib/connect";
import { createHttpApp } from "#lib/server/http";
import { listen } from "#lib/patterns/listen";
import { stockUri } from "#lib/server/resources/stock";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";

// The API holds back each answer until it is released.
const gate = new EventEmitter();
await using api = await startShopApi(async (_request, answer) => {
  gate.emit("holding");
  await once(gate, "release");
  return answer();
});

async function shutDownDuringACall(graceMs: number): Promise<void> {
  await using server = await listen(createHttpApp(createServices(api.env)));
  await using client = await connect(new StreamableHTTPClientTransport(new URL(server.url)));
  const lookUp = (): Promise<string> =>
    client.callTool({ name: "get_order_status", arguments: { order_id: "O-2476" } }).then(
      (result) => (result.isError ? "tool error" : "answered"),
      () => "no result",
    );

  const subscription = await client.listen({ resourceSubscriptions: [stockUri("K-101")] });
  const inFlight = lookUp();
  await once(gate, "holding");

  const stopped = server.shutDown(graceMs);
  if (graceMs === 0) await stopped;
  console.log(`  a new call: ${await lookUp()}`);
  gate.emit("release");
  console.log(`  the call in flight: ${await inFlight}`);
  console.log(`  the subscription's end: ${await subscription.closed}`);
  await stopped;
}

console.log("With 10 s to finish");
await shutDownDuringACall(10_000);

console.log("\nWith no time");
await shutDownDuringACall(0);
