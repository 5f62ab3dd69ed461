// Serves the finished server on this process's stdin and stdout.
import type { McpServer } from "@modelcontextprotocol/server";
import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { refuseLargeSubscription } from "../patterns/limit-subscriptions.ts";
import { logLinesThatAreNotJson, logStdioError } from "../patterns/stdio-faults.ts";
import { buildServer } from "./build-server.ts";
import type { Services } from "./services.ts";
import { type StockWatcher, watchStock } from "./watch-stock.ts";

/** Serves one client. Resolves when its input has ended, and nothing is left running. */
export async function serveShopOnStdio(services: Services): Promise<void> {
  // The SDK adds a listener for each answer that waits on a full pipe. A burst is no leak.
  process.stdout.setMaxListeners(0);
  const stopLogging = logLinesThatAreNotJson();
  const transport = new StdioServerTransport();
  let listenable: McpServer | undefined;
  let watcher: StockWatcher | undefined;

  serveStdio(
    ({ era }) => {
      const server = buildServer(services);
      listenable = era === "modern" ? server : undefined;
      return server;
    },
    { transport, onerror: logStdioError },
  );

  // serveStdio has set these two, and has no hooks of its own for either event.
  const { onmessage, onclose } = transport;
  transport.onmessage = (message) => {
    if ("method" in message && message.method === "subscriptions/listen") {
      const tooLarge = refuseLargeSubscription(message, services.limits?.subscriptions);
      if (tooLarge) return void transport.send(tooLarge).catch(logStdioError);
      // Most hosts never subscribe, so the API is left in peace until one does.
      watcher ??= watchStock(services, (uri) => listenable?.server.sendResourceUpdated({ uri }));
    }
    onmessage?.(message);
  };
  await new Promise<void>((resolve) => {
    transport.onclose = () => {
      onclose?.();
      resolve();
    };
  });
  stopLogging();
  await watcher?.close();
}
