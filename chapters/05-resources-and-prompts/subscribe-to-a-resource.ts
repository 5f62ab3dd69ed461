// A client subscribes to a resource. The server says that it has changed, and the client reads again.
import { EventEmitter, once } from "node:events";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";

const uri = "shop://stock/K-113";
let inStock = 50;

function buildServer(): McpServer {
  const server = new McpServer(
    { name: "stock", version: "0.1.0" },
    { capabilities: { resources: { subscribe: true } } },
  );
  server.registerResource("knives", uri, {}, () => ({
    contents: [{ uri, text: `${inStock} in stock` }],
  }));
  return server;
}

// The transport hands each HTTP request straight to the handler, so no socket is opened.
const handler = createMcpHandler(buildServer);
const transport = new StreamableHTTPClientTransport(new URL("http://127.0.0.1/mcp"), {
  fetch: (url, init) => handler.fetch(new Request(url, init)),
});
const client = new Client(
  { name: "my-host", version: "0.1.0" },
  { versionNegotiation: { mode: "auto" } },
);
await client.connect(transport);

async function read(): Promise<void> {
  console.log(`read: ${JSON.stringify((await client.readResource({ uri })).contents)}`);
}

// Listen first and read second, so that no change can fall between the two.
const news = new EventEmitter();
client.setNotificationHandler("notifications/resources/updated", ({ params }) => {
  console.log(`changed: ${params.uri}`);
  news.emit("heard");
});
await client.listen({ resourceSubscriptions: [uri] });
await read();

// The server publishes the change through the handler, which knows who is listening.
const heard = once(news, "heard");
inStock = 49;
handler.notify.resourceUpdated(uri);

await heard;
await read();
await client.close();
await handler.close();
