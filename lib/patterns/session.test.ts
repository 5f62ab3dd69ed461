import { McpServer } from "@modelcontextprotocol/server";
import { expect, test } from "vitest";
import { Session } from "./session.ts";

test("a cancelled call's stream ends with no answer, and the session is idle again", async () => {
  const session = new Session("s", "ana");
  const server = new McpServer({ name: "test", version: "1" });
  server.registerTool("wait", {}, () => new Promise(() => {}));
  await server.connect(session.transport);
  const headers = {
    Accept: "application/json, text/event-stream",
    "Content-Type": "application/json",
    "Mcp-Session-Id": "s",
  };
  const send = (message) =>
    session.serve(new Request("http://127.0.0.1/mcp", { method: "POST", headers }), {
      parsedBody: { jsonrpc: "2.0", ...message },
    });
  const clientInfo = { name: "old", version: "1" };
  const params = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo };
  await (await send({ id: 0, method: "initialize", params })).text();

  const call = await send({ id: 1, method: "tools/call", params: { name: "wait" } });
  expect(session.idleMs).toBeUndefined();
  await send({ method: "notifications/cancelled", params: { requestId: 1 } });
  expect(await call.text()).not.toContain("data:");
  expect(session.idleMs).toBeGreaterThanOrEqual(0);
});
