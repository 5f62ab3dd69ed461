// Starts the recount as a task, polls it once and disconnects. Another client collects the result.
import { EventEmitter, once } from "node:events";
import { TasksClientExtension } from "@modelcontextprotocol/client/ext/tasks";
import { InMemoryTaskStore } from "@modelcontextprotocol/server/ext/tasks";
import { closing } from "#lib/patterns/closing";
import { connectInProcess } from "#lib/in-process";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";
import { ShopClient } from "#lib/shop/client";
import { Diagram } from "#lib/wire/diagram";
import { buildTaskServer } from "./servers/recount-tasks.ts";

// The API holds shelf 4 until it is told to go on, so the poll always finds the same state.
const warehouse = new EventEmitter();
const held = once(warehouse, "held");
const asked: string[] = [];
await using api = await startShopApi(async (request, answer) => {
  asked.push(request.url.slice(request.url.lastIndexOf("/") + 1));
  if (request.url.endsWith("/shelves/4")) {
    warehouse.emit("held");
    await once(warehouse, "go on");
  }
  return answer();
});
const shop = new ShopClient(createServices(api.env).shop);
await using store = closing(new InMemoryTaskStore());

const diagram = new Diagram("First", "Second", "Server", "API");
function drawCall(client: string, request: string, answer: string): void {
  diagram.request(client, "Server", request);
  diagram.response("Server", client, answer);
}
function drawWork(): void {
  diagram.request("Server", "API", `GET shelves ${asked.splice(0).join(", ")}`);
}

// An extension object belongs to one client.
const firstTasks = new TasksClientExtension();
const first = await connectInProcess(() => buildTaskServer(shop, store), {
  extensions: [firstTasks],
});

const outcome = await firstTasks.callTool({ name: "recount_stock" });
if (outcome.kind !== "task") throw new Error("The server chose to answer at once.");
const { taskId, resultType, status, ttlMs, pollIntervalMs } = outcome.task;
console.log(`tools/call: ${JSON.stringify({ resultType, status, ttlMs, pollIntervalMs })}`);
drawCall("First", "tools/call", `${resultType}, ${status}`);

await held;
drawWork();
const polled = await firstTasks.get(taskId);
console.log(`tasks/get: ${polled.status}, ${polled.statusMessage}`);
drawCall("First", "tasks/get", `${polled.status}, ${polled.statusMessage}`);

await first.close();
diagram.note("First", "closes");
warehouse.emit("go on");

const secondTasks = new TasksClientExtension();
await using _second = await connectInProcess(() => buildTaskServer(shop, store), {
  extensions: [secondTasks],
});
const done = await secondTasks.waitFor(taskId);
console.log(`\ntasks/get, from another client: ${done.status}, ${done.statusMessage}`);
if (done.status === "completed") {
  console.log(`result: ${JSON.stringify(done.result.structuredContent)}`);
}
drawWork();
drawCall("Second", "tasks/get (the last poll)", `${done.status}, ${done.statusMessage}`);
console.log(`\n${diagram.toString()}`);
