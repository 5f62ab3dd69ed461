// A server says how long its answers stay fresh. A client asks for each ten times, and the example
// counts the requests that are sent.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";

function buildServer(): McpServer {
  const server = new McpServer(
    { name: "shop", version: "0.1.0" },
    { cacheHints: { "resources/list": { ttlMs: 300_000, cacheScope: "private" } } },
  );
  // The policy is the same for everyone, and seldom changes.
  server.registerResource(
    "policy",
    "shop://policies/returns",
    { cacheHint: { ttlMs: 3_600_000, cacheScope: "public" } },
    (uri) => ({ contents: [{ uri: uri.href, text: "You can return goods within 30 days." }] }),
  );
  // The order has no hint, so it gets the defaults.
  server.registerResource("order", "shop://orders/O-2476", {}, (uri) => ({
    contents: [{ uri: uri.href, text: "shipped" }],
  }));
  return server;
}

// The transport hands each HTTP request straight to the handler, so no socket is opened.
const handler = createMcpHandler(buildServer);
let requests = 0;
const transport = new StreamableHTTPClientTransport(new URL("http://127.0.0.1/mcp"), {
  fetch: (url, init) => {
    requests++;
    return handler.fetch(new Request(url, init));
  },
});
const client = new Client(
  { name: "my-host", version: "0.1.0" },
  { versionNegotiation: { mode: "auto" } },
);
await client.connect(transport);

async function tenTimes(label: string, ask: () => Promise<Record<string, unknown>>): Promise<void> {
  requests = 0;
  const { ttlMs, cacheScope } = await ask();
  for (let again = 0; again < 9; again++) await ask();
  console.log(`${label} ${JSON.stringify({ ttlMs, cacheScope })}\n  requests: ${requests}`);
}

await tenTimes("the list", () => client.listResources());
await tenTimes("the policy", () => client.readResource({ uri: "shop://policies/returns" }));
await tenTimes("the order", () => client.readResource({ uri: "shop://orders/O-2476" }));
await tenTimes("the list, refreshed", () =>
  client.listResources(undefined, { cacheMode: "refresh" }),
);
await client.close();
