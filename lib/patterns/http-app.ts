// Puts an MCP handler behind the checks that every HTTP endpoint needs.
import { createMcpHonoApp } from "@modelcontextprotocol/hono";
import type { McpHttpHandler } from "@modelcontextprotocol/server";
import type { Context, Hono } from "hono";

export interface Mount {
  /** By default, /mcp. */
  path?: string;
  /** The names that `Host` and `Origin` may have. By default, this machine's own. */
  hosts?: string[];
}

/** The app refuses any other `Host` or `Origin`, and a body over 4 MiB. Add your routes to it. */
export function mountHandler(handler: McpHttpHandler, { path = "/mcp", hosts }: Mount = {}): Hono {
  const app = createMcpHonoApp({ allowedHosts: hosts, allowedOrigins: hosts });
  app.all(path, (c: Context) => handler.fetch(c.req.raw, { parsedBody: c.get("parsedBody") }));
  return app;
}
