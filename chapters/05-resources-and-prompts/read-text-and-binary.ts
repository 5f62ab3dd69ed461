// A server offers one text resource and a template for photos. A client lists and reads them.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import {
  createMcpHandler,
  McpServer,
  ResourceNotFoundError,
  ResourceTemplate,
} from "@modelcontextprotocol/server";

const POLICY = "You can return unused goods within 30 days of delivery.";
// One green pixel. JSON cannot hold bytes, so they travel as base64.
const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGPQqzUCAAG6AN7Eir+IAAAAAElFTkSuQmCC";
const photos = new Map([["K-101", PNG]]);

function buildServer(): McpServer {
  const server = new McpServer({ name: "shop", version: "0.1.0" });
  server.registerResource(
    "returns-policy",
    "shop://policies/returns",
    { mimeType: "text/plain", annotations: { lastModified: "2026-06-01T09:00:00Z" } },
    (uri) => ({ contents: [{ uri: uri.href, mimeType: "text/plain", text: POLICY }] }),
  );
  server.registerResource(
    "photo",
    // With a function for `list`, each photo would also appear in resources/list.
    new ResourceTemplate("shop://photos/{sku}", { list: undefined }),
    { mimeType: "image/png" },
    (uri, { sku }) => {
      const blob = photos.get(String(sku));
      if (!blob) throw new ResourceNotFoundError(uri.href);
      return { contents: [{ uri: uri.href, mimeType: "image/png", blob }] };
    },
  );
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

const { resources } = await client.listResources();
for (const { uri, annotations } of resources) {
  console.log(`resource: ${uri}, changed ${annotations?.lastModified}`);
}
const { resourceTemplates } = await client.listResourceTemplates();
for (const { uriTemplate } of resourceTemplates) console.log(`template: ${uriTemplate}`);

for (const uri of ["shop://policies/returns", "shop://photos/K-101", "shop://photos/K-999"]) {
  console.log(`\n${uri}`);
  try {
    for (const content of (await client.readResource({ uri })).contents) {
      if ("text" in content) console.log(`  text: ${content.text}`);
      else console.log(`  blob: ${Buffer.from(content.blob, "base64").length} bytes`);
    }
  } catch (error) {
    console.log(`  threw: ${String(error)}`);
  }
}
await client.close();
