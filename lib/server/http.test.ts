import { InMemoryTransport, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { describe, expect, test } from "vitest";
import { CAN_ASK, connect } from "../connect.ts";
import { connectInProcess } from "../in-process.ts";
import { listen } from "../patterns/listen.ts";
import { textOf } from "../patterns/results.ts";
import { startShopApi } from "../shop/api.ts";
import { buildServer } from "./build-server.ts";
import { createHttpApp } from "./http.ts";
import { createServices } from "./services.ts";

const HEADERS = {
  Accept: "application/json, text/event-stream",
  "Content-Type": "application/json",
};
const MODERN = {
  "MCP-Protocol-Version": "2026-07-28",
  "Mcp-Method": "tools/call",
  "Mcp-Name": "check_stock",
};
const lookUp = (order_id) => ({ name: "get_order_status", arguments: { order_id } });
const bodyOf = (id) =>
  JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: lookUp(id) });

describe("the app", () => {
  test.each([
    ["a local request", {}, bodyOf("O-2476"), 200],
    ["a foreign Origin", { Origin: "https://recipes.example" }, bodyOf("O-2476"), 403],
    ["the null Origin", { Origin: "null" }, bodyOf("O-2476"), 403],
    ["a look-alike Origin", { Origin: "http://localhost.example" }, bodyOf("O-2476"), 403],
    ["a foreign Host", { Host: "recipes.example" }, bodyOf("O-2476"), 403],
    ["a form's content type", { "Content-Type": "text/plain" }, bodyOf("O-2476"), 415],
    ["a body over 4 MiB", {}, bodyOf("O-2476").padEnd(4 * 1024 * 1024 + 1), 413],
    // A gateway that trusts the headers at this revision depends on these two.
    ["a 2025 body under 2026 headers", MODERN, bodyOf("O-2476"), 400],
    ["a batch under 2026 headers", MODERN, `[${bodyOf("O-2476")}]`, 400],
    ["broken JSON", {}, "{", 400],
    ["JSON that is no message", {}, "null", 400],
  ])("answers %s", async (_name, extra, body, status) => {
    let reached = 0;
    await using api = await startShopApi((_request, answer) => (reached++, answer()));
    const headers = { ...HEADERS, Host: "127.0.0.1", ...extra };
    const response = await createHttpApp(createServices(api.env)).fetch(
      new Request("http://127.0.0.1/mcp", { method: "POST", headers, body }),
    );
    await response.text();
    expect([response.status, reached]).toEqual([status, status === 200 ? 1 : 0]);
  });
});

test("while the API hangs, a call that cannot get a slot is told so, and is never sent", async () => {
  let reached = 0;
  await using api = await startShopApi(() => (reached++, new Promise(() => {})));
  const services = createServices({ ...api.env, SHOP_API_SLOTS: "4", SHOP_API_TIMEOUT_MS: "300" });
  // On one connection the calls start together, so their waits end together.
  const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
  await buildServer(services).connect(serverEnd);
  await using client = await connect(clientEnd, { versionNegotiation: { mode: "legacy" } });

  const calls = Array.from({ length: 40 }, () => client.callTool(lookUp("O-2476")).then(textOf));
  const said = await Promise.all(calls);
  const busy = said.filter((text) => text.startsWith("The API is busy")).length;
  const timedOut = said.filter((text) => text.startsWith("The shop did not answer")).length;
  expect(busy + timedOut).toBe(40);
  expect(busy).toBeGreaterThanOrEqual(24);
  expect(reached).toBeLessThanOrEqual(timedOut);
});

test("a signed-in caller's hanging calls leave slots for another", async () => {
  await using api = await startShopApi((request, answer) =>
    request.url.endsWith("O-1873") ? new Promise(() => {}) : answer(),
  );
  const slow = { SHOP_API_SLOTS: "2", SHOP_API_TIMEOUT_MS: "600000" };
  const services = createServices({ ...api.env, ...slow });
  await using ana = await connectInProcess(() => buildServer(services, { id: "ana" }));
  await using ben = await connectInProcess(() => buildServer(services, { id: "ben" }));
  for (let sent = 0; sent < 5; sent++) ana.callTool(lookUp("O-1873")).catch(() => {});
  await ana.listTools();
  expect(textOf(await ben.callTool(lookUp("O-2476")))).toContain("shipped");
});

test.each([
  [{}, /"refund_id"/],
  [{ SHOP_SESSIONS: "0" }, /Cannot request input/],
])("with %j, a client with default options gets %s for a refund", async (env, expected) => {
  await using api = await startShopApi();
  await using server = await listen(createHttpApp(createServices({ ...api.env, ...env })));
  const transport = new StreamableHTTPClientTransport(new URL(server.url));
  await using client = await connect(transport, { ...CAN_ASK, versionNegotiation: undefined });
  client.setRequestHandler("elicitation/create", () => ({
    action: "accept",
    content: { confirm: true },
  }));
  const refund = { order_id: "O-2476", amount: "5.00", reason: "late" };
  expect(client.getNegotiatedProtocolVersion()).toBe("2025-11-25");
  expect(textOf(await client.callTool({ name: "issue_refund", arguments: refund }))).toMatch(
    expected,
  );
});
