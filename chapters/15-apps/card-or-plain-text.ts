// A host that draws nothing calls the card's tool, and still has an answer for its model. It must
// also keep the view's own tool from the model.
import { connectInProcess } from "#lib/in-process";
import { textOf } from "#lib/patterns/results";
import { visibleTo } from "#lib/patterns/tool-visibility";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";
import { buildCardServer } from "./servers/card-server.ts";

await using api = await startShopApi();
const services = createServices(api.env);
await using client = await connectInProcess(() => buildCardServer(services));

const result = await client.callTool({ name: "show_order", arguments: { order_id: "O-2476" } });
console.log(`The model reads\n  ${textOf(result)}\n`);

const { tools } = await client.listTools();
const lists = {
  "the server lists": tools,
  "for the model": tools.filter((tool) => visibleTo("model", tool)),
  "for the view": tools.filter((tool) => visibleTo("app", tool)),
};
for (const [label, list] of Object.entries(lists)) {
  console.log(`${label}: ${list.map((tool) => tool.name).join(", ")}`);
}
