import { rawRequest } from "../raw-request.ts";
import { EventEmitter, once } from "node:events";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { McpServer } from "@modelcontextprotocol/server";
import { expect, test, vi } from "vitest";
import { connect } from "../connect.ts";
import { createBoundedHandler } from "./bounded-handler.ts";
import { mountHandler } from "./http-app.ts";
import { listen } from "./listen.ts";

test.each(["auto", "legacy"])("a cancelled call of a %s client frees its place", async (mode) => {
  const tool = new EventEmitter();
  function factory() {
    const server = new McpServer({ name: "test", version: "1" });
    server.registerTool("wait", {}, async (ctx) => {
      tool.emit("started");
      await once(ctx.mcpReq.signal, "abort");
      return { content: [] };
    });
    return server;
  }
  const handler = createBoundedHandler(factory, () => "ana", { requests: { perCaller: 1 } });
  await using server = await listen({ fetch: mountHandler(handler).fetch, handler });
  await using client = await connect(new StreamableHTTPClientTransport(new URL(server.url)), {
    versionNegotiation: { mode },
  });

  const user = new AbortController();
  client.callTool({ name: "wait" }, { signal: user.signal }).catch(() => {});
  await once(tool, "started");
  await expect(client.callTool({ name: "wait" })).rejects.toThrow("1 requests open");
  user.abort();
  await vi.waitFor(() => client.listTools(), 30_000);
});

test("the limits hold on a route that has not parsed the body", async () => {
  const build = () => new McpServer({ name: "test", version: "1" });
  const bare = createBoundedHandler(build, () => "ana", { requests: { size: 1_000 } });
  const send = (pad) => bare.fetch(rawRequest("http://127.0.0.1/mcp", "server/discover", { pad }));
  expect([(await send("")).status, (await send("x".repeat(1_000))).status]).toEqual([200, 413]);
});
