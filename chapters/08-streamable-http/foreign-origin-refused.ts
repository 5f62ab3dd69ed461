// Sends a foreign Origin, a foreign Host and an oversized body to the guarded app, and to the bare
// handler inside it. The requests stay in this process, because fetch cannot set Host.
import type { App } from "#lib/loopback";
import { rawRequest } from "#lib/raw-request";
import { createHttpApp } from "#lib/server/http";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";

await using api = await startShopApi();
const guarded = createHttpApp(createServices(api.env));
const bare = guarded.handler;

const correct = rawRequest("http://127.0.0.1/mcp", "tools/call", {
  name: "get_order_status",
  arguments: { order_id: "O-2476" },
});
const call = await correct.text();

async function send(app: App, extra: Record<string, string>, body: string): Promise<string> {
  const headers = { ...Object.fromEntries(correct.headers), Host: "127.0.0.1", ...extra };
  const response = await app.fetch(new Request(correct.url, { method: "POST", headers, body }));
  const [found] = /"(message|tracking_number)":"[^"]*"/.exec(await response.text()) ?? [];
  return `${response.status} ${found}`;
}

async function compare(title: string, headers: Record<string, string>, body = call): Promise<void> {
  console.log(title);
  console.log(`  guarded: ${await send(guarded, headers, body)}`);
  console.log(`  bare: ${await send(bare, headers, body)}`);
}

await compare("No Origin, as from a desktop host", {});
await compare("A page on this machine", { Origin: "http://localhost:5173" });
await compare("A page on another site", { Origin: "https://recipes.example" });
await compare("A name that was pointed at this machine", { Host: "recipes.example" });
await compare("A body of 5 MiB", {}, call.padEnd(5 * 1024 * 1024));
