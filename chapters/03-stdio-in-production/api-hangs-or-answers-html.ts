// The API hangs, answers 500, or answers with a proxy's HTML page. A trusting tool passes each on,
// and a careful one turns each into an error that a model can act on.
import { McpServer } from "@modelcontextprotocol/server";
import { connectInProcess } from "#lib/in-process";
import { textOf } from "#lib/patterns/results";
import { maskErrors } from "#lib/patterns/mask-errors";
import { type Intercept, startShopApi } from "#lib/shop/api";
import { messageOf } from "#lib/patterns/text";
import { fetchOrder } from "./servers/fetch-order.ts";

async function compare(title: string, fault: Intercept, timeoutMs?: number): Promise<void> {
  await using api = await startShopApi(fault);
  await using client = await connectInProcess(() => {
    const server = new McpServer({ name: "shop-orders", version: "0.1.0" });
    server.registerTool("trusting", {}, async (ctx) => {
      const options = { headers: { "X-API-Key": api.key }, signal: ctx.mcpReq.signal };
      const response = await fetch(`${api.url}/orders/O-2476`, options);
      return { content: [{ type: "text", text: await response.text() }] };
    });
    server.registerTool(
      "careful",
      {},
      maskErrors(async () => {
        const order = await fetchOrder(api.env, "O-2476", timeoutMs);
        return { content: [{ type: "text", text: JSON.stringify(order) }] };
      }),
    );
    return server;
  });

  async function call(name: string, timeout?: number): Promise<void> {
    const outcome = await client.callTool({ name }, { timeout }).then(
      (result) => `${result.isError ? "tool error" : "success"}: ${textOf(result)}`,
      (error: unknown) => `the client gave up: ${messageOf(error)}`,
    );
    console.log(`  ${name}, ${outcome}`);
  }

  console.log(title);
  await call("trusting", timeoutMs);
  await call("careful");
}

const crash = { error: "no connection to orders-db.internal" };
const page = { headers: { "Content-Type": "text/html" } };

await compare("The API hangs", () => new Promise(() => {}), 200);
await compare("The API answers 500", () => Response.json(crash, { status: 500 }));
await compare("A proxy answers 200 with HTML", () => new Response("<h1>Sign in</h1>", page));
