// A task stops to ask the user whether to correct a stock level, and goes on after tasks/update.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { TasksClientExtension } from "@modelcontextprotocol/client/ext/tasks";
import {
  acceptedContent,
  createMcpHandler,
  inputRequired,
  McpServer,
} from "@modelcontextprotocol/server";
import {
  InMemoryTaskStore,
  type TaskHandle,
  TasksExtension,
} from "@modelcontextprotocol/server/ext/tasks";
import { z } from "zod";

const casseroles = { on_record: 5, counted: 3 };
const Answer = z.object({ correct: z.boolean() });
const store = new InMemoryTaskStore();

async function recount(task: TaskHandle): Promise<void> {
  const message = `Counted ${casseroles.counted}, not ${casseroles.on_record}. Correct the record?`;
  // The task's status is input_required until the answer comes.
  const answers = await task.requireInput({
    difference: inputRequired.elicit({ message, requestedSchema: Answer }),
  });
  // A user who declines or cancels sends no content.
  if (acceptedContent(answers, "difference", Answer)?.correct) {
    casseroles.on_record = casseroles.counted;
  }
  await task.complete({ content: [{ type: "text", text: `${casseroles.on_record} on record` }] });
}

function buildServer(): McpServer {
  const tasks = new TasksExtension(store, { defaultPollIntervalMs: 20 });
  const server = new McpServer({ name: "stock", version: "0.1.0" }, { extensions: [tasks] });
  server.registerTool("recount", { description: "Recount the casseroles." }, async (ctx) => {
    const created = await tasks.create(ctx);
    const task = store.handle(created.taskId);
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
  {
    versionNegotiation: { mode: "auto" },
    extensions: [taskClient],
    capabilities: { elicitation: { form: {} } },
  },
);
await client.connect(transport);

// The user's answers are scripted: no to the first task, and yes to the second.
const no = { action: "decline" } as const;
const yes = { action: "accept", content: { correct: true } } as const;
for (const answer of [no, yes]) {
  const outcome = await taskClient.callTool({ name: "recount" });
  if (outcome.kind !== "task") throw new Error("The server chose to answer at once.");

  const ended = await taskClient.waitFor(outcome.task.taskId, {
    async onUpdate(task) {
      if (task.status !== "input_required") return;
      for (const [key, request] of Object.entries(task.inputRequests)) {
        if (request.method !== "elicitation/create") continue;
        console.log(`tasks/get: ${task.status}, ${JSON.stringify(request.params?.message)}`);
        console.log(`  tasks/update: ${JSON.stringify({ [key]: answer })}`);
        await taskClient.update(task.taskId, { [key]: answer });
      }
    },
  });
  const result = ended.status === "completed" ? ended.result.content : undefined;
  console.log(`  ${ended.status}: ${JSON.stringify(result)}`);
}
await client.close();
store.close();
