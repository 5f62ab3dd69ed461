// The chapter's sound server. It is the one that is shipped.
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";
import { maskErrors } from "#lib/patterns/mask-errors";
import { fetchOrder, OrderId } from "./fetch-order.ts";
import { readSettings } from "./settings.ts";

const settings = readSettings();

serveStdio(() => {
  const server = new McpServer({ name: "shop-orders", version: "1.0.0" });
  server.registerTool(
    "get_order_status",
    {
      description: "Look up the status and total of one order by its id, such as O-1873.",
      inputSchema: z.object({ order_id: OrderId }),
    },
    maskErrors(async ({ order_id }) => ({
      content: [{ type: "text", text: JSON.stringify(await fetchOrder(settings, order_id)) }],
    })),
  );
  return server;
});
