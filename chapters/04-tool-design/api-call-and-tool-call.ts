// Looks up one order twice, through the shop's API and through the finished server. The tool call
// ends in the same request, so what MCP adds is all on the caller's side.
import { connectInProcess } from "#lib/in-process";
import { textOf } from "#lib/patterns/results";
import { buildServer } from "#lib/server/build-server";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";

await using api = await startShopApi((request, answer) => {
  console.log(`  the API got: ${request.method} ${new URL(request.url).pathname}`);
  return answer();
});

// The caller must know the address, the route and the key.
console.log("As an API call");
const response = await fetch(`${api.url}/orders/O-2476`, { headers: { "X-API-Key": api.key } });
console.log(`  answer: ${await response.text()}`);

// The caller needs none of them, and can ask what there is to call.
console.log("\nAs a tool call");
const services = createServices(api.env);
await using client = await connectInProcess(() => buildServer(services));

const { tools } = await client.listTools();
console.log(`  tools: ${tools.map((tool) => tool.name).join(", ")}`);

const result = await client.callTool({
  name: "get_order_status",
  arguments: { order_id: "O-2476" },
});
console.log(`  answer: ${textOf(result)}`);
