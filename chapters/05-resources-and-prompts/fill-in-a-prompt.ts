// A server offers a prompt with one argument. A client completes the argument, and gets the prompt.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { completable, createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";

const TOPICS = ["refunds", "returns", "shipping"] as const;
const POLICIES = {
  refunds: "A refund goes back to the card that paid.",
  returns: "You can return unused goods within 30 days.",
  shipping: "Orders leave within 2 working days.",
};

function buildServer(): McpServer {
  const server = new McpServer({ name: "replies", version: "0.1.0" });
  server.registerPrompt(
    "draft_reply",
    {
      description: "Draft a reply that keeps to one of the shop's policies.",
      argsSchema: z.object({
        // The callback suggests values for what the user has typed so far.
        topic: completable(z.enum(TOPICS).describe("refunds, returns or shipping"), (typed) =>
          TOPICS.filter((topic) => topic.startsWith(typed)),
        ),
      }),
    },
    ({ topic }) => {
      const text = `Draft a short reply. Promise only this: ${POLICIES[topic]}`;
      return { messages: [{ role: "user", content: { type: "text", text } }] };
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

const { prompts } = await client.listPrompts();
console.log(`arguments: ${JSON.stringify(prompts[0]?.arguments)}`);

const { completion } = await client.complete({
  ref: { type: "ref/prompt", name: "draft_reply" },
  argument: { name: "topic", value: "re" },
});
console.log(`suggested for "re": ${completion.values.join(", ")}`);

for (const topic of ["returns", "gifts"]) {
  try {
    const { messages } = await client.getPrompt({ name: "draft_reply", arguments: { topic } });
    console.log(`\n${topic}: ${JSON.stringify(messages)}`);
  } catch (error) {
    console.log(`\n${topic}: ${String(error)}`);
  }
}
await client.close();
