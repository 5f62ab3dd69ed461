import { InMemoryTransport } from "@modelcontextprotocol/client";
import { App } from "@modelcontextprotocol/ext-apps";
import { AppBridge } from "@modelcontextprotocol/ext-apps/app-bridge";
import { McpServer } from "@modelcontextprotocol/server";
import { expect, test } from "vitest";
import { connectTestClient } from "./test-client.ts";
import { forwardViewCalls } from "./view-tools.ts";

test("a view reaches only its own tools, and cannot answer for the user", async () => {
  const ran = [];
  await using client = await connectTestClient(() => {
    const server = new McpServer({ name: "test", version: "1" });
    for (const name of ["model", "app"]) {
      server.registerTool(name, { _meta: { ui: { visibility: [name] } } }, (ctx) => {
        ran.push([name, ctx.mcpReq.inputResponses]);
        return { content: [] };
      });
    }
    return server;
  });
  const info = { name: "test", version: "1" };
  const bridge = new AppBridge(null, info, { serverTools: {} });
  const view = new App(info, {}, { autoResize: false });
  const [hostSide, viewSide] = InMemoryTransport.createLinkedPair();
  forwardViewCalls(bridge, client);
  await bridge.connect(hostSide);
  await view.connect(viewSide);

  for (const name of ["model", "unlisted"]) {
    await expect(view.callServerTool({ name })).rejects.toThrow(`may not call ${name}`);
  }
  await view.callServerTool({ name: "app", inputResponses: { q: { action: "accept" } } });
  expect(ran).toEqual([["app", undefined]]);
});
