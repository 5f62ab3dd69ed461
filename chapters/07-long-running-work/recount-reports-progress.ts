// Recounts the warehouse twice. The server reports each shelf, but only to the call that asks.
import { createMcpHandler } from "@modelcontextprotocol/server";
import { connect } from "#lib/connect";
import { transportTo } from "#lib/in-process";
import { textOf } from "#lib/patterns/results";
import { buildServer } from "#lib/server/build-server";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";

await using api = await startShopApi();
const services = createServices(api.env);
const handler = createMcpHandler(() => buildServer(services));

// This is connectInProcess, with a look at each HTTP response.
let contentType: string | null = null;
await using client = await connect(
  transportTo({
    async fetch(request) {
      const response = await handler.fetch(request);
      contentType = response.headers.get("Content-Type");
      return response;
    },
  }),
);

console.log("Without onprogress");
const quiet = await client.callTool({ name: "recount_stock" });
console.log(`  result: ${textOf(quiet)}`);
console.log(`  sent as: ${contentType}`);

console.log("\nWith onprogress");
const watched = await client.callTool(
  { name: "recount_stock" },
  {
    onprogress: ({ progress, total, message }) => console.log(`  ${progress}/${total} ${message}`),
  },
);
console.log(`  result: ${textOf(watched)}`);
console.log(`  sent as: ${contentType}`);
