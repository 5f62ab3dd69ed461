// A slow tool reports each shelf that it counts, and stops counting when the user cancels.
import { setTimeout as sleep } from "node:timers/promises";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";

// The sleep stands in for real work, such as a fetch. Each shelf has 12 units. C takes a minute.
async function countShelf(shelf: string, signal: AbortSignal): Promise<number> {
  try {
    return await sleep(shelf === "C" ? 60_000 : 10, 12, { signal });
  } catch (error) {
    console.log(`the server: stopped counting shelf ${shelf}`);
    throw error;
  }
}

function buildServer(): McpServer {
  const server = new McpServer({ name: "stock", version: "0.1.0" });
  server.registerTool(
    "recount",
    {
      description: "Count the units on some shelves. It can be slow.",
      inputSchema: z.object({ shelves: z.array(z.enum(["A", "B", "C"])).max(3) }),
    },
    async ({ shelves }, ctx) => {
      const progressToken = ctx.mcpReq._meta?.progressToken;
      let units = 0;
      for (const [index, shelf] of shelves.entries()) {
        units += await countShelf(shelf, ctx.mcpReq.signal);
        // Progress goes only to a client that asked for it. A progressToken can be 0.
        if (progressToken === undefined) continue;
        await ctx.mcpReq.notify({
          method: "notifications/progress",
          params: { progressToken, progress: index + 1, total: shelves.length },
        });
      }
      return { content: [{ type: "text", text: `${units} units` }] };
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

const { content } = await client.callTool(
  { name: "recount", arguments: { shelves: ["A", "B"] } },
  { onprogress: ({ progress, total }) => console.log(`progress: ${progress} of ${total}`) },
);
console.log(`result: ${JSON.stringify(content)}\n`);

// This time the user presses Stop at the first report.
const user = new AbortController();
await client
  .callTool(
    { name: "recount", arguments: { shelves: ["A", "C", "B"] } },
    { signal: user.signal, onprogress: () => user.abort("The user pressed Stop") },
  )
  .catch((error: unknown) => console.log(`the client: ${String(error)}`));
await client.close();
