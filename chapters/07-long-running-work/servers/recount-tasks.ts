// A server that runs the recount as a task, or as a plain call for a client that has no tasks.
import { type CallToolResult, McpServer } from "@modelcontextprotocol/server";
import {
  declaresTasksExtension,
  type InMemoryTaskStore,
  type TaskHandle,
  TasksExtension,
} from "@modelcontextprotocol/server/ext/tasks";
import { z } from "zod";
import { explainErrors } from "#lib/server/shop-errors";
import { Recount, recount } from "#lib/server/tools/recount-stock";
import type { ShopClient } from "#lib/shop/client";
import { messageOf } from "#lib/patterns/text";

/** The store comes from outside, because each poll is a request, and gets a new server object. */
export function buildTaskServer(shop: ShopClient, store: InMemoryTaskStore): McpServer {
  const tasks = new TasksExtension(store, { defaultTtlMs: 3_600_000, defaultPollIntervalMs: 20 });
  const server = new McpServer({ name: "shop-stock", version: "0.1.0" }, { extensions: [tasks] });

  server.registerTool(
    "recount_stock",
    {
      description: "Count every shelf in the warehouse, and list what has run out.",
      inputSchema: z.strictObject({}),
      outputSchema: Recount,
    },
    explainErrors(async (_input, ctx): Promise<CallToolResult> => {
      if (!declaresTasksExtension(ctx)) {
        return resultOf(await recount(shop, ctx.mcpReq.signal, async () => {}));
      }
      const task = await tasks.create(ctx);
      // Nothing awaits this, so a failed write to the store would otherwise end the process.
      runRecount(shop, store.handle(task.taskId)).catch(console.error);
      return task;
    }),
  );
  return server;
}

/** Outlives the request, so it uses the task's signal, not the request's. */
async function runRecount(shop: ShopClient, task: TaskHandle): Promise<void> {
  try {
    const total = await explainErrors(recount)(shop, task.signal, ({ shelf, shelves }) =>
      task.status(`Counted shelf ${shelf} of ${shelves}`),
    );
    await task.complete(resultOf(total));
  } catch (error) {
    // A cancelled task stays cancelled: the store ignores this.
    await task.complete({ content: [{ type: "text", text: messageOf(error) }], isError: true });
  }
}

/** The SDK adds the text copy to a handler's result, but not to a task's. */
function resultOf(total: Recount): CallToolResult {
  return { content: [{ type: "text", text: JSON.stringify(total) }], structuredContent: total };
}
