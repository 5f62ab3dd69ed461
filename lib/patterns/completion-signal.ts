// The SDK gives a completion callback no context, and so no signal. This carries the signal to it.
import { AsyncLocalStorage } from "node:async_hooks";
import type { McpServer } from "@modelcontextprotocol/server";

// One server answers many requests at once, so a plain variable would mix their signals up.
const signals = new AsyncLocalStorage<AbortSignal>();

/** Makes `completionSignal` work in this server's completion callbacks. */
export function carryCompletionSignal(server: McpServer): void {
  server.server.use("completion/complete", (request, ctx, next) =>
    signals.run(ctx.mcpReq.signal, () => next(request, ctx)),
  );
}

/** Inside a completion callback, the signal of the request that it is answering. */
export function completionSignal(): AbortSignal | undefined {
  return signals.getStore();
}
