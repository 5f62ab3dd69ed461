// Serves the host's page with an MCP server beside it, and the sandbox on a second port.
import { createMcpHandler, type McpServerFactory } from "@modelcontextprotocol/server";
import { type Loopback, serveOnLoopback } from "#lib/loopback";
import { closing } from "#lib/patterns/closing";
import { mountHandler } from "#lib/patterns/http-app";
import { buildPage } from "../servers/build-page.ts";
import { createSandbox } from "./sandbox.ts";

export async function serveHostSite(factory: McpServerFactory): Promise<Loopback> {
  const page = await buildPage("host");
  const app = mountHandler(createMcpHandler(factory))
    .get("/", (c) => c.html(page))
    .get("/sandbox-url", (c) => c.text(sandbox.url));

  const host = await serveOnLoopback(app);
  const sandbox: Loopback = await serveOnLoopback(createSandbox(host.url));
  return closing({
    url: host.url,
    close: async () => {
      await Promise.all([host.close(), sandbox.close()]);
    },
  });
}
