// A server whose tool logs in the way that the caller picks. With --banner it prints one at start.
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const LOGGERS = {
  "console.error": () => console.error("Counting the shelf"),
  "console.log": () => console.log("Counting the shelf"),
  "process.stdout.write": () => process.stdout.write("Counting... "),
};

if (process.argv.includes("--banner")) console.log("Loaded 2 variables from .env");

serveStdio(() => {
  const server = new McpServer({ name: "shop-stock", version: "0.1.0" });
  const logger = z.enum(["console.error", "console.log", "process.stdout.write"]);
  const config = { description: "Counts a shelf.", inputSchema: z.object({ logger }) };
  server.registerTool("count_shelf", config, (input) => {
    LOGGERS[input.logger]();
    return { content: [{ type: "text", text: "Counted." }] };
  });
  return server;
});
