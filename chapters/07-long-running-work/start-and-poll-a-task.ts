// Starts the recount as a task, polls it once and disconnects. Another client collects the result.
import { EventEmitter, once } from "node:events";
import { TasksClientExtension } from "@modelcontextprotocol/client/ext/tasks";
import { InMemoryTaskStore } from "@modelcontextprotocol/server/ext/tasks";
import { closing } from "#lib/patterns/closing";
import { connectInProcess } from "#lib/in-process";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";
import { ShopClient } from "#lib/shop/client";
import { buildTaskServer } from "./servers/recount-tasks.ts";

// The API holds shelf 4 until it is told to go on, so the poll always finds the same state.
const warehouse = new EventEmitter();
const held = once(warehouse, "held");
await using shop = await startShopApi(async (request, answer) => {
  if (request.url.endsWith("/shelves/4")) {
    warehouse.emit("held");
    await once(warehouse, "go on");
  }
  return answer();
});
const api = new ShopClient(createServices(shop.env).shop);
await using store = closing(new InMemoryTaskStore());

// An extension object belongs to one client.
const tasks = new TasksClientExtension();
const first = await connectInProcess(() => buildTaskServer(api, store), { extensions: [tasks] });

const outcome = await tasks.callTool({ name: "recount_stock" });
if (outcome.kind !== "task") throw new Error("The server chose to answer at once.");
const { taskId, resultType, status, ttlMs, pollIntervalMs } = outcome.task;
console.log(`tools/call: ${JSON.stringify({ resultType, status, ttlMs, pollIntervalMs })}`);

await held;
const polled = await tasks.get(taskId);
console.log(`tasks/get: ${polled.status}, ${polled.statusMessage}`);

await first.close();
warehouse.emit("go on");

const later = new TasksClientExtension();
await using _second = await connectInProcess(() => buildTaskServer(api, store), {
  extensions: [later],
});
const done = await later.waitFor(taskId);
console.log(`\ntasks/get, from another client: ${done.status}, ${done.statusMessage}`);
if (done.status === "completed") {
  console.log(`result: ${JSON.stringify(done.result.structuredContent)}`);
}
