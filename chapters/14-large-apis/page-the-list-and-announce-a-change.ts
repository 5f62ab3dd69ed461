// A server sends its tool list in pages, with instructions, and tells a listening client when the
// list has changed.
import { EventEmitter, once } from "node:events";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import {
  createMcpHandler,
  ProtocolError,
  ProtocolErrorCode,
  Server,
} from "@modelcontextprotocol/server";

const PAGE_SIZE = 2;
const names = ["get_coupon", "get_invoice", "get_supplier"];

// McpServer always sends the whole list. Paging needs the low-level Server.
function buildServer(): Server {
  const server = new Server(
    { name: "back-office", version: "0.1.0" },
    {
      capabilities: { tools: { listChanged: true } },
      instructions: "Amounts are in euros. An invoice goes to a customer, never to a supplier.",
    },
  );
  server.setRequestHandler("tools/list", ({ params }) => {
    // A cursor names the first tool of its page, so a new tool does not shift the pages.
    const start = params?.cursor === undefined ? 0 : names.indexOf(params.cursor);
    if (start < 0) throw new ProtocolError(ProtocolErrorCode.InvalidParams, "Unknown cursor.");
    const page = names.slice(start, start + PAGE_SIZE);
    console.log(`  the server sends a page: ${page.join(", ")}`);
    return {
      tools: page.map((name) => ({ name, inputSchema: { type: "object", properties: {} } })),
      nextCursor: names[start + PAGE_SIZE],
    };
  });
  return server;
}

// The client's requests go straight to the handler. No socket is opened.
const handler = createMcpHandler(buildServer);
const client = new Client(
  { name: "my-host", version: "0.1.0" },
  { versionNegotiation: { mode: "auto" } },
);
await client.connect(
  new StreamableHTTPClientTransport(new URL("http://127.0.0.1/mcp"), {
    fetch: (url, init) => handler.fetch(new Request(url, init)),
  }),
);
console.log(`instructions: ${client.getInstructions()}`);
console.log(`the client has ${(await client.listTools()).tools.length} tools`);

const news = new EventEmitter();
client.setNotificationHandler("notifications/tools/list_changed", ({ method }) => {
  news.emit("heard", method);
});
await client.listen({ toolsListChanged: true });

const heard = once(news, "heard");
names.push("get_warehouse");
handler.notify.toolsChanged();
console.log(`the client hears ${String(await heard)}`);
console.log(`the client has ${(await client.listTools()).tools.length} tools`);
await client.close();
await handler.close();
