// A server offers the shop's returns procedure as a skill. A client lists it, then reads its files.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { SkillsClient } from "@modelcontextprotocol/client/ext/skills";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { memorySkillFiles, SkillsExtension } from "@modelcontextprotocol/server/ext/skills";

const PROCEDURE = `---
name: handle-a-return
description: The steps of a return. Use it when a customer wants to send goods back.
---
1. Call get_order_status, and note the day of delivery.
2. If the goods are damaged, follow damaged.md. If not, refuse a return after 30 days.
3. Call quote_refund, and tell the customer the amount.`;

// Load the files once. Every server object can share the catalog.
const catalog = await SkillsExtension.load(
  memorySkillFiles({
    "handle-a-return/SKILL.md": PROCEDURE,
    "handle-a-return/damaged.md": "Refund damaged goods in full, shipping included.",
  }),
);

function buildServer(): McpServer {
  return new McpServer({ name: "procedures", version: "0.1.0" }, { extensions: [catalog] });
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

const skillsClient = new SkillsClient(client);
const { skills } = await skillsClient.list();
for (const skill of skills) {
  // At first, a host shows its model only the name and the description.
  console.log(`listed: ${skill.uri}`);
  console.log(`  ${skill.frontmatter.name}: ${skill.frontmatter.description}`);

  // It reads the steps when they are needed, and another file only when a step points to it.
  const steps = await skillsClient.read(skill);
  console.log(`\nSKILL.md (verified: ${steps.verified})\n${steps.body}`);
  const damaged = await skillsClient.read(skill, "damaged.md");
  console.log(`\ndamaged.md (verified: ${damaged.verified})\n${damaged.text}`);
}
await client.close();
