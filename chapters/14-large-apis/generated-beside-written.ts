// Makes a tool from the shop's own document, and gives it the same calls as the tool that was
// written for the job.
import type { Client } from "@modelcontextprotocol/client";
import { connectInProcess } from "#lib/in-process";
import { operationsOf } from "#lib/patterns/openapi-operations";
import { toolFor } from "#lib/patterns/openapi-tools";
import { textOf } from "#lib/patterns/results";
import { shorten } from "#lib/patterns/text";
import { buildServer } from "#lib/server/build-server";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";
import { shopDocument } from "#lib/shop/api/openapi";
import { buildGenerated, upstreamOf } from "./servers/generated.ts";

await using api = await startShopApi();
const services = createServices(api.env);

const chosen = operationsOf(shopDocument()).filter(({ id }) => id === "getOrder");
const tools = chosen.map((listed) => toolFor(listed.map()));
const upstream = upstreamOf(services.shop);

async function examine(client: Client, name: string, argument: string): Promise<void> {
  const ask = async (id: string): Promise<string> =>
    textOf(await client.callTool({ name, arguments: { [argument]: id } }));
  const tool = (await client.listTools()).tools.find((listed) => listed.name === name);
  const order = await ask("O-2476");

  console.log(`${name}\n  description: ${tool?.description}`);
  console.log(`  the result has the card's digits: ${order.includes("card_last4")}`);
  console.log(`  given 2476: ${shorten(await ask("2476"), 110)}`);
}

await using generated = await connectInProcess(() => buildGenerated(tools, upstream));
await examine(generated, "getOrder", "id");

await using written = await connectInProcess(() => buildServer(services));
await examine(written, "get_order_status", "order_id");
