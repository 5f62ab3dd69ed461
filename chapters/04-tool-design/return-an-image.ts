// A tool with an icon returns text, a photo and a voice message, and says whom each is for.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";

// One green pixel and a moment of silence, in base64. For a file, use bytes.toString("base64").
const PNG =
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGPQqzUCAAG6AN7Eir+IAAAAAElFTkSuQmCC";
const WAV = "UklGRigAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQQAAACAgICA";

function buildServer(): McpServer {
  const server = new McpServer({ name: "claims", version: "0.1.0" });
  server.registerTool(
    "get_next_claim",
    {
      description: "Get the oldest open claim for damage, with what the customer sent.",
      icons: [{ src: `data:image/png;base64,${PNG}`, mimeType: "image/png", sizes: ["1x1"] }],
    },
    () => ({
      content: [
        { type: "text", text: "O-1873: the lid is chipped.", annotations: { priority: 1 } },
        {
          type: "image",
          data: PNG,
          mimeType: "image/png",
          annotations: { audience: ["user", "assistant"], priority: 0.5 },
        },
        { type: "audio", data: WAV, mimeType: "audio/wav", annotations: { audience: ["user"] } },
      ],
    }),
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

const { tools } = await client.listTools();
for (const icon of tools[0]?.icons ?? []) console.log(`icon: ${icon.src.slice(0, 30)}…`);

// Every block reaches the client. Sorting them by audience is the host's work.
const { content } = await client.callTool({ name: "get_next_claim" });
for (const reader of ["user", "assistant"] as const) {
  console.log(`\nFor the ${reader}`);
  for (const block of content) {
    const { audience = [reader], priority = "none" } = block.annotations ?? {};
    if (audience.includes(reader)) console.log(`  ${block.type}, priority ${priority}`);
  }
}
await client.close();
