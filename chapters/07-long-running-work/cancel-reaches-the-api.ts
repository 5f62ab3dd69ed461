// The user cancels a recount while the API is counting shelf 3. The client sees the same either
// way, but only a tool that passes its signal on stops the work.
import { EventEmitter, once } from "node:events";
import { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { connectInProcess } from "#lib/in-process";
import { createServices } from "#lib/server/services";
import { explainErrors } from "#lib/server/shop-errors";
import { recount } from "#lib/server/tools/recount-stock";
import { startShopApi } from "#lib/shop/api";
import { ShopClient } from "#lib/shop/client";
import { messageOf } from "#lib/patterns/text";

async function cancelAtShelfThree({ passSignal }: { passSignal: boolean }): Promise<void> {
  const user = new AbortController();
  const events = new EventEmitter();
  const ended = Promise.all([once(events, "tool"), once(events, "shelf 3")]);
  let requests = 0;

  await using shop = await startShopApi(async (request, answer) => {
    if (++requests !== 3) return answer();
    user.abort("The user pressed Stop");
    // An API request's signal aborts when its caller hangs up.
    if (passSignal) await once(request.signal, "abort");
    events.emit("shelf 3", request.signal.aborted ? "closed by the server" : "answered");
    return answer();
  });
  const api = new ShopClient(createServices(shop.env).shop);

  await using client = await connectInProcess(() => {
    const server = new McpServer({ name: "shop-stock", version: "0.1.0" });
    server.registerTool(
      "recount_stock",
      { inputSchema: z.strictObject({}) },
      explainErrors(async (_input, ctx) => {
        const signal = passSignal ? ctx.mcpReq.signal : new AbortController().signal;
        const work = recount(api, signal, async () => {});
        events.emit("tool", await work.then(() => "It finished.", messageOf));
        return { content: [{ type: "text", text: JSON.stringify(await work) }] };
      }),
    );
    return server;
  });

  await client
    .callTool({ name: "recount_stock" }, { signal: user.signal })
    .catch((error: unknown) => console.log(`  the client: ${messageOf(error)}`));

  const [[tool], [shelf]] = await ended;
  console.log(`  the tool: ${tool}`);
  console.log(`  the request for shelf 3: ${shelf}`);
  console.log(`  API requests: ${requests}`);
}

console.log("A tool that ignores its signal");
await cancelAtShelfThree({ passSignal: false });

console.log("\nA tool that passes it on");
await cancelAtShelfThree({ passSignal: true });
