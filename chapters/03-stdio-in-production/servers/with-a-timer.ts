// A server that empties its cache every minute. With --tidy it stops that when its input ends.
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const cache = new Map<string, number>();
const timer = setInterval(() => cache.clear(), 60_000);

const connection = serveStdio(() => {
  const server = new McpServer({ name: "shop-cache", version: "0.1.0" });
  server.registerTool("cache_size", { description: "Counts the cached items." }, () => ({
    content: [{ type: "text", text: String(cache.size) }],
  }));
  return server;
});

function shutDown(): void {
  clearInterval(timer);
  void connection.close();
  // The process now ends by itself, unless something else is open. This bounds the wait.
  setTimeout(() => process.exit(), 1_000).unref();
}

if (process.argv.includes("--tidy")) {
  process.stdin.once("end", shutDown);
  process.once("SIGTERM", shutDown);
}

// A handler replaces the default, which is to exit. This one tidies up, and forgets the timer.
if (process.argv.includes("--stubborn")) process.on("SIGTERM", () => cache.clear());

console.error("ready");
