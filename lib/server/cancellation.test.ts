// Every handler of the finished server passes cancellation on, as seen at the API.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { afterAll, expect, test, vi } from "vitest";
import { CAN_ASK } from "../connect.ts";
import { connectInProcess } from "../in-process.ts";
import { tsCommand } from "../launch.ts";
import { startShopApi } from "../shop/api.ts";
import { buildServer } from "./build-server.ts";
import { createServices } from "./services.ts";

// The API answers nothing, and the timeout is long, so only a cancellation can close a request.
const events = new EventEmitter();
const held = [];
const api = await startShopApi(async (request, answer) => {
  held.push(request.signal);
  events.emit("request");
  await once(request.signal, "abort");
  return answer();
});
const env = { ...api.env, SHOP_API_TIMEOUT_MS: "600000" };
const services = createServices(env);
const client = await connectInProcess(() => buildServer(services), CAN_ASK);
afterAll(() => Promise.all([client.close(), api.close()]));

async function requestsArrive(count) {
  while (held.length < count) await once(events, "request");
}

const order_id = "O-2476";
const ARGUMENTS = {
  get_order_status: { order_id },
  find_orders: { customer_email: "hugo.okafor@example.com" },
  check_stock: { product: "wok" },
  quote_refund: { order_id },
  issue_refund: { order_id, amount: "5.00", reason: "late" },
  recount_stock: {},
  draft_reply: { order_id, policy: "returns" },
};
const argument = { name: "order_id", value: "O-24" };
const promptRef = { type: "ref/prompt", name: "draft_reply" };
const templateRef = { type: "ref/resource", uri: "shop://orders/{order_id}" };

// The cases come from the server's own lists, so a new handler cannot be left out.
const { tools } = await client.listTools();
const { prompts } = await client.listPrompts();
const { resources } = await client.listResources();
const { resourceTemplates } = await client.listResourceTemplates();
const uris = [
  ...resources.map(({ uri }) => uri),
  ...resourceTemplates.map(({ uriTemplate }) =>
    uriTemplate.replace("{order_id}", order_id).replace("{sku}", "K-101"),
  ),
];

test.for([
  ...tools.map(({ name }) => ["callTool", { name, arguments: ARGUMENTS[name] }, 1]),
  ...prompts.map(({ name }) => ["getPrompt", { name, arguments: ARGUMENTS[name] }, 2]),
  ...uris.map((uri) => ["readResource", { uri }, 1]),
  ...[promptRef, templateRef].map((ref) => ["complete", { ref, argument }, 1]),
])("cancelling %s %j closes its requests", async ([method, params, requests]) => {
  held.length = 0;
  const user = new AbortController();
  const call = client[method](params, { signal: user.signal });
  await Promise.race([requestsArrive(requests), call]);
  user.abort("Stop");

  await expect(call).rejects.toThrow("Stop");
  await vi.waitUntil(() => held.every(({ aborted }) => aborted), { timeout: 20_000 });
  expect(held).toHaveLength(requests);
});

test("on stdio, cancelled completions leave the queue, and the program can exit", async () => {
  held.length = 0;
  const { command, args } = tsCommand(new URL("stdio.ts", import.meta.url));
  const server = spawn(command, args, { env: { ...env, SHOP_API_SLOTS: "4" } });
  using _stop = { [Symbol.dispose]: () => server.kill() };
  const line = (message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`;
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const params = { ref: templateRef, argument, _meta };
  const ids = Array.from({ length: 40 }, (_, index) => index + 1);

  server.stdin.write(ids.map((id) => line({ id, method: "completion/complete", params })).join(""));
  await requestsArrive(4);
  // Last first, so that no slot comes free for a request that has yet to be cancelled.
  for (const requestId of ids.toReversed()) {
    server.stdin.write(line({ method: "notifications/cancelled", params: { requestId } }));
  }
  await vi.waitUntil(() => held.every(({ aborted }) => aborted), { timeout: 20_000 });
  server.stdin.end();

  expect(await once(server, "exit")).toEqual([0, null]);
  expect(held).toHaveLength(4);
});
