// The yardstick: the least SDK server that makes the same API call. On stdio, or with --http.
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";
import { serveOnLoopback } from "#lib/loopback";

const { SHOP_API_URL, SHOP_API_KEY = "" } = process.env;
const inputSchema = z.object({ order_id: z.string() });

function buildServer(): McpServer {
  const server = new McpServer({ name: "bare", version: "0.1.0" });
  server.registerTool("get_order_status", { inputSchema }, async ({ order_id }) => {
    const response = await fetch(`${SHOP_API_URL}/orders/${encodeURIComponent(order_id)}`, {
      headers: { "X-API-Key": SHOP_API_KEY },
    });
    return { content: [{ type: "text", text: await response.text() }] };
  });
  return server;
}

if (process.argv.includes("--http")) {
  const { url } = await serveOnLoopback(createMcpHandler(buildServer));
  console.error(`Serving MCP at ${url}/mcp`);
} else {
  process.stdout.setMaxListeners(0);
  serveStdio(buildServer);
}
