// A client that has no tasks extension calls two tools. One falls back to a plain result, and the
// other insists on a task.
import { ProtocolError } from "@modelcontextprotocol/client";
import { InMemoryTaskStore, TasksExtension } from "@modelcontextprotocol/server/ext/tasks";
import { closing } from "#lib/patterns/closing";
import { connectInProcess } from "#lib/in-process";
import { textOf } from "#lib/patterns/results";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";
import { ShopClient } from "#lib/shop/client";
import { buildTaskServer } from "./servers/recount-tasks.ts";

await using api = await startShopApi();
const shop = new ShopClient(createServices(api.env).shop);
await using store = closing(new InMemoryTaskStore());

await using client = await connectInProcess(() => {
  const server = buildTaskServer(shop, store);
  // This tool creates a task without asking what the client declared.
  server.registerTool("task_only", {}, (ctx) => new TasksExtension(store).create(ctx));
  return server;
});
console.log(`the server offers: ${JSON.stringify(client.getServerCapabilities()?.extensions)}`);

for (const name of ["recount_stock", "task_only"]) {
  console.log(`\n${name}`);
  try {
    const result = await client.callTool({ name });
    console.log(`  ${result.isError ? "tool error" : "result"}: ${textOf(result)}`);
  } catch (error) {
    if (!(error instanceof ProtocolError)) throw error;
    console.log(`  protocol error ${error.code}: ${error.message}`);
    console.log(`  data: ${JSON.stringify(error.data)}`);
  }
}
