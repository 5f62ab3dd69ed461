import { describe, expect, test } from "vitest";
import { startShopApi } from "../shop/api.ts";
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
