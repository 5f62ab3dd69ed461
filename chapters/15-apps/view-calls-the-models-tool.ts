// A view calls list_orders, which is meant only for the model. A bridge that was given the client
// forwards the call. One that asks the host first does not.
import { AppBridge } from "@modelcontextprotocol/ext-apps/app-bridge";
import { connectInProcess } from "#lib/in-process";
import { textOf } from "#lib/patterns/results";
import { messageOf } from "#lib/patterns/text";
import { forwardViewCalls } from "#lib/patterns/view-tools";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";
import { buildCardServer } from "./servers/card-server.ts";
import { connectView, HOST } from "./view/connect-view.ts";

let requests = 0;
await using api = await startShopApi((_request, answer) => {
  requests++;
  return answer();
});
const services = createServices(api.env);
await using client = await connectInProcess(() => buildCardServer(services));

async function pry(bridge: AppBridge): Promise<void> {
  requests = 0;
  const view = await connectView(bridge);
  const call = { name: "list_orders", arguments: { customer_email: "greta.keane@example.com" } };
  console.log(`  the view gets: ${await view.callServerTool(call).then(textOf, messageOf)}`);
  console.log(`  requests to the API: ${requests}`);
}

console.log("A bridge that was given the client");
await pry(new AppBridge(client, HOST, { serverTools: {} }));

console.log("A bridge with forwardViewCalls");
const guarded = new AppBridge(null, HOST, { serverTools: {} });
forwardViewCalls(guarded, client);
await pry(guarded);
