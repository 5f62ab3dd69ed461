// Puts an MCP handler behind the checks that every HTTP endpoint needs.
import { hostHeaderValidation, originValidation } from "@modelcontextprotocol/hono";
import { localhostAllowedHostnames, type McpHttpHandler } from "@modelcontextprotocol/server";
import { type Context, Hono } from "hono";
import { readJsonBody } from "./read-body.ts";

export interface Mount {
  /** By default, /mcp. */
  path?: string;
  /** The names that `Host` and `Origin` may have. By default, this machine's own. */
  hosts?: string[];
  /** How many bytes of large bodies may be in hand at once. By default, 5 MiB. */
  bodyBudget?: number;
}

/** The app refuses any other `Host` or `Origin`, and a body over 4 MiB. Add your routes to it. */
export function mountHandler(handler: McpHttpHandler, mount: Mount = {}): Hono {
  const { path = "/mcp", hosts = localhostAllowedHostnames(), bodyBudget } = mount;
  const app = new Hono();
  app.use(hostHeaderValidation(hosts), originValidation(hosts));
  app.post(path, readJsonBody(bodyBudget));
  app.all(path, (c: Context) => handler.fetch(c.req.raw, { parsedBody: c.get("parsedBody") }));
  return app;
}
