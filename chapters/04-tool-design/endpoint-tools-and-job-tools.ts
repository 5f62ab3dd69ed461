// Does five jobs with tools that mirror endpoints, then with tools shaped round the jobs. It
// counts the calls, and the bytes of result text that a model would have to read.
import type { Client } from "@modelcontextprotocol/client";
import { connectInProcess } from "#lib/in-process";
import { textOf } from "#lib/patterns/results";
import { buildServer } from "#lib/server/build-server";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";
import { buildEndpointServer } from "./servers/endpoint-tools.ts";

type Call = [tool: string, input: Record<string, unknown>];

// The calls are scripted. No model chose them.
const JOBS: Record<string, { endpoints: Call[]; shaped: Call[] }> = {
  "T-0003, where is my order": {
    endpoints: [["get_order", { value: "O-1942" }]],
    shaped: [["get_order_status", { order_id: "O-1942" }]],
  },
  "T-0041, I have no order number": {
    endpoints: [["list_orders", { value: "jonas.vidal@example.com" }]],
    shaped: [
      ["find_orders", { customer_email: "jonas.vidal@example.com" }],
      ["get_order_status", { order_id: "O-1579" }],
    ],
  },
  "T-0015, is it in stock": {
    endpoints: [["list_stock", { value: "enamelled casserole" }]],
    shaped: [["check_stock", { product: "enamelled casserole" }]],
  },
  "T-0009, what would you refund": {
    endpoints: [["get_quote", { value: "O-2104" }]],
    shaped: [["quote_refund", { order_id: "O-2104" }]],
  },
  "Recount the warehouse": {
    endpoints: [1, 2, 3, 4, 5, 6, 7, 8].map((shelf) => ["get_shelf", { value: shelf }]),
    shaped: [["recount_stock", {}]],
  },
};

await using api = await startShopApi();
const services = createServices(api.env);
await using endpoints = await connectInProcess(() => buildEndpointServer(services.shop));
await using shaped = await connectInProcess(() => buildServer(services));

async function measure(client: Client, calls: Call[]): Promise<string> {
  let text = "";
  for (const [name, input] of calls) {
    const result = await client.callTool({ name, arguments: input });
    if (result.isError) throw new Error(textOf(result));
    text += textOf(result);
  }
  const cards = text.includes("card_last4") ? ", with card digits" : "";
  return `calls ${calls.length}, bytes ${Buffer.byteLength(text)}${cards}`;
}

for (const [job, calls] of Object.entries(JOBS)) {
  console.log(job);
  console.log(`  endpoint tools: ${await measure(endpoints, calls.endpoints)}`);
  console.log(`  job tools:      ${await measure(shaped, calls.shaped)}`);
}

const stock = await shaped.callTool({
  name: "check_stock",
  arguments: { product: "enamelled casserole" },
});
console.log(`\nthe answer to T-0015: ${textOf(stock)}`);
