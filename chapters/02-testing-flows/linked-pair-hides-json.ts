// A linked pair passes objects, not JSON, so a test sees values that no real client could get.
import { inspect } from "node:util";
import type { Client } from "@modelcontextprotocol/client";
import { InMemoryTransport, McpServer } from "@modelcontextprotocol/server";
import { connect } from "#lib/connect";
import { connectTestClient } from "#lib/patterns/test-client";
import { step } from "./testing/client.ts";

function buildServer(skus: string[]): McpServer {
  const server = new McpServer({ name: "shop-carts", version: "0.1.0" });
  server.registerTool("add_box", {}, () => {
    skus.push("gift-box");
    const cart = { skus, coupons: new Set(["SPRING"]), opened: new Date("2026-07-01") };
    return { content: [], structuredContent: cart };
  });
  return server;
}

async function report(title: string, client: Client): Promise<void> {
  const show = (value: unknown): string => inspect(value, { breakLength: Infinity });
  console.log(`${title}, revision ${client.getNegotiatedProtocolVersion()}`);

  const first = await step(client, "add_box");
  console.log(`  first result: ${show(first)}`);
  await step(client, "add_box");
  console.log(`  looked at again: ${show(first)}`);
}

const [near, far] = InMemoryTransport.createLinkedPair();
await buildServer([]).connect(far);
await using linked = await connect(near);
await report("Linked pair", linked);

const skus: string[] = [];
await using fetched = await connectTestClient(() => buildServer(skus));
await report("handler.fetch", fetched);
