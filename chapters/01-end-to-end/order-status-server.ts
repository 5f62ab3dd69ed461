// An MCP server whose one tool wraps GET /orders/{order_id}. With --serve it serves stdio; without,
// it launches itself and prints the tool as a client sees it.
import { type CallToolResult, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

// The fields that the model gets. Parsing drops the rest, such as the card's digits.
const OrderSummary = z.object({
  order_id: z.string(),
  status: z.string(),
  shipped_on: z.string().nullable(),
  tracking_number: z.string().nullable(),
  total: z.string(),
});

async function fetchOrder(orderId: string): Promise<z.infer<typeof OrderSummary> | undefined> {
  const { SHOP_API_URL, SHOP_API_KEY } = process.env;
  if (!SHOP_API_URL || !SHOP_API_KEY) throw new Error("Set SHOP_API_URL and SHOP_API_KEY.");

  const response = await fetch(`${SHOP_API_URL}/orders/${encodeURIComponent(orderId)}`, {
    headers: { "X-API-Key": SHOP_API_KEY },
    // A redirect would take the key to wherever it points, so it is not followed.
    redirect: "manual",
    signal: AbortSignal.timeout(5_000),
  });
  if (response.status === 404) return undefined;
  if (!response.ok) throw new Error(`The shop's API answered ${response.status}.`);
  return OrderSummary.parse(await response.json());
}

function failure(text: string): CallToolResult {
  return { content: [{ type: "text", text }], isError: true };
}

function buildServer(): McpServer {
  const server = new McpServer({ name: "shop-orders", version: "0.1.0" });
  server.registerTool(
    "get_order_status",
    {
      description:
        "Look up one order by its id, such as O-1873. Use it when a customer asks where " +
        "an order is. Returns the status, shipping date, tracking number and total.",
      inputSchema: z.object({
        order_id: z.string().regex(/^O-\d{4}$/, "An order id is O- and four digits, like O-1873"),
      }),
    },
    async ({ order_id }) => {
      try {
        const order = await fetchOrder(order_id);
        if (order) return { content: [{ type: "text", text: JSON.stringify(order) }] };
        return failure(`There is no order ${order_id}. Ask the customer to check the id.`);
      } catch (error) {
        // The cause may hold an address or a secret, so only the log gets it.
        console.error(error);
        return failure("The server failed. Its log has the cause.");
      }
    },
  );
  return server;
}

if (process.argv.includes("--serve")) {
  serveStdio(buildServer);
} else {
  // Only this demonstration needs the client. Your own server ends with serveStdio.
  const { Client } = await import("@modelcontextprotocol/client");
  const { StdioClientTransport } = await import("@modelcontextprotocol/client/stdio");

  const client = new Client(
    { name: "shop-host", version: "0.1.0" },
    { versionNegotiation: { mode: "auto" } },
  );
  const args = [...process.execArgv, import.meta.filename, "--serve"];
  await client.connect(new StdioClientTransport({ command: process.execPath, args }));
  for (const tool of (await client.listTools()).tools) {
    console.log(`name: ${tool.name}`);
    console.log(`description: ${tool.description}`);
    console.log(`input schema: ${JSON.stringify(tool.inputSchema, null, 2)}`);
  }
  await client.close();
}
