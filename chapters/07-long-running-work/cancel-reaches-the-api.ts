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
import { Diagram } from "#lib/wire/diagram";

async function cancelAtShelfThree({ passSignal }: { passSignal: boolean }): Promise<Diagram> {
  const diagram = new Diagram("Client", "Server", "API");
  const user = new AbortController();
  const events = new EventEmitter();
  const ended = Promise.all([once(events, "tool"), once(events, "shelf 3")]);
  let requests = 0;

  await using api = await startShopApi(async (request, answer) => {
    if (++requests !== 3) return diagram.exchange("Server", "API", request, answer);
    diagram.request("Server", "API", `${request.method} ${new URL(request.url).pathname}`);
    diagram.note("Client", "The user presses Stop");
    user.abort("The user pressed Stop");
    // An API request's signal aborts when its caller hangs up.
    if (passSignal) await once(request.signal, "abort");
    if (request.signal.aborted) diagram.notification("Server", "API", "closes the request");
    events.emit("shelf 3", request.signal.aborted ? "closed by the server" : "answered");
    return answer();
  });
  const shop = new ShopClient(createServices(api.env).shop);

  await using client = await connectInProcess(() => {
    const server = new McpServer({ name: "shop-stock", version: "0.1.0" });
    server.registerTool(
      "recount_stock",
      { inputSchema: z.strictObject({}) },
      explainErrors(async (_input, ctx) => {
        diagram.request("Client", "Server", ctx.mcpReq.method);
        ctx.mcpReq.signal.addEventListener("abort", () => {
          diagram.notification("Client", "Server", "closes the stream");
        });
        // The signal of a new controller never aborts, which is the same as passing none.
        const signal = passSignal ? ctx.mcpReq.signal : new AbortController().signal;
        const work = recount(shop, signal, async () => {});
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
  return diagram;
}

console.log("A tool that ignores its signal");
await cancelAtShelfThree({ passSignal: false });

console.log("\nA tool that passes it on");
const drawn = await cancelAtShelfThree({ passSignal: true });
console.log(`\n${drawn.toString()}`);
