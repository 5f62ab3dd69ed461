// A server logs a failed request, headers and all, and anyone who reads the log can use the shop's
// API. Redaction helps. Logging only chosen fields is better.
import { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { connectInProcess } from "#lib/in-process";
import { startShopApi } from "#lib/shop/api";
import { redact } from "#lib/patterns/redact";

await using api = await startShopApi();

interface Failure {
  path: string;
  status: number;
  headers: Record<string, string>;
  retry: string;
}

function buildServer(log: (failure: Failure) => void): McpServer {
  const server = new McpServer({ name: "shop-orders", version: "0.1.0" });
  const inputSchema = z.object({ order_id: z.string().regex(/^O-\d{4}$/) });
  server.registerTool("get_order_status", { inputSchema }, async ({ order_id }) => {
    const path = `/orders/${order_id}`;
    const headers = { "X-API-Key": api.key };
    const response = await fetch(api.url + path, { headers });
    const { ok, status } = response;
    if (!ok) log({ path, status, headers, retry: `fetch-order ${order_id} ${api.key}` });
    return { content: [{ type: "text", text: await response.text() }], isError: !ok };
  });
  return server;
}

const loggers: Record<string, (failure: Failure) => unknown> = {
  "Log everything": (failure) => failure,
  "Redact by name": (failure) => redact(failure),
  "Redact by name and by value": (failure) => redact(failure, [api.key]),
  "Log chosen fields": ({ path, status }) => ({ path, status }),
};

for (const [title, entryFor] of Object.entries(loggers)) {
  let log = "";
  await using client = await connectInProcess(() =>
    buildServer((failure) => (log += JSON.stringify(entryFor(failure)))),
  );
  await client.callTool({ name: "get_order_status", arguments: { order_id: "O-7144" } });

  // The test of a log: does anything in it open the API?
  const found = /[\da-f-]{36}/.exec(log)?.[0] ?? "";
  const response = await fetch(`${api.url}/refunds`, { headers: { "X-API-Key": found } });
  await response.body?.cancel();

  console.log(`\n${title}`);
  console.log(`  log: ${log.replaceAll(api.key, "<THE KEY>")}`);
  console.log(`  the API answers a reader of the log: ${response.status}`);
}
