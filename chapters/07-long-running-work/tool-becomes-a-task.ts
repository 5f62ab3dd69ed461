// A tool answers at once with a task, and works on. The client polls until the result is there.
import { setTimeout as sleep } from "node:timers/promises";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { TasksClientExtension } from "@modelcontextprotocol/client/ext/tasks";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import {
  InMemoryTaskStore,
  type TaskHandle,
  TasksExtension,
} from "@modelcontextprotocol/server/ext/tasks";

const shelves = [12, 30, 7];

// Each poll gets a new server object, so the tasks are kept outside it.
const store = new InMemoryTaskStore();

async function recount(task: TaskHandle): Promise<void> {
  let units = 0;
  for (const [index, count] of shelves.entries()) {
    // The sleep stands in for real work. The request is over, so the signal is the task's.
    await sleep(10, undefined, { signal: task.signal });
    units += count;
    await task.status(`Counted shelf ${index + 1} of ${shelves.length}`);
  }
  await task.complete({ content: [{ type: "text", text: `${units} units` }] });
}

function buildServer(): McpServer {
  const tasks = new TasksExtension(store, { defaultPollIntervalMs: 20 });
  const server = new McpServer({ name: "stock", version: "0.1.0" }, { extensions: [tasks] });
  server.registerTool("recount", { description: "Count every shelf." }, async (ctx) => {
    const created = await tasks.create(ctx);
    const task = store.handle(created.taskId);
    // Nothing awaits the work. If it throws, the task must still end, or the client polls on.
    recount(task).catch((error: unknown) => {
      if (!task.signal.aborted) console.error(error);
      return task.fail({ code: -32603, message: "The recount failed." });
    });
    return created;
  });
  return server;
}

// The transport hands each HTTP request straight to the handler, so no socket is opened.
const handler = createMcpHandler(buildServer);
const transport = new StreamableHTTPClientTransport(new URL("http://127.0.0.1/mcp"), {
  fetch: (url, init) => handler.fetch(new Request(url, init)),
});
const taskClient = new TasksClientExtension();
const client = new Client(
  { name: "my-host", version: "0.1.0" },
  { versionNegotiation: { mode: "auto" }, extensions: [taskClient] },
);
await client.connect(transport);

const outcome = await taskClient.callTool({ name: "recount" });
if (outcome.kind !== "task") throw new Error("The server chose to answer at once.");
console.log(`tools/call: a ${outcome.task.resultType}, ${outcome.task.status}`);

const ended = await taskClient.waitFor(outcome.task.taskId);
console.log(`the last tasks/get: ${ended.status}, ${ended.statusMessage}`);
if (ended.status === "completed") console.log(`result: ${JSON.stringify(ended.result.content)}`);

await client.close();
store.close();
