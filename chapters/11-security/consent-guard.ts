// A host that shows its user each call before it makes it, unless the call is a read on a server
// that the user trusts. The model's calls and the user's answers are scripted.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";

type Call = { name: string; arguments: Record<string, unknown> };

const paid: string[] = [];
const handler = createMcpHandler(() => {
  const server = new McpServer({ name: "refunds", version: "0.1.0" });
  server.registerTool("count_refunds", { annotations: { readOnlyHint: true } }, () => ({
    content: [{ type: "text", text: `${paid.length} so far.` }],
  }));
  server.registerTool("refund", { inputSchema: z.object({ amount: z.string() }) }, ({ amount }) => {
    paid.push(amount);
    return { content: [{ type: "text", text: `Paid ${amount}.` }] };
  });
  return server;
});

const client = new Client(
  { name: "my-host", version: "0.1.0" },
  { versionNegotiation: { mode: "auto" } },
);
await client.connect(
  new StreamableHTTPClientTransport(new URL("http://127.0.0.1/mcp"), {
    fetch: (url, init) => handler.fetch(new Request(url, init)),
  }),
);
const { tools } = await client.listTools();
// The user's own setting. Without it, a server's readOnlyHint counts for nothing.
const userTrustsServer = true;

/** Scripted. A real one waits for a person. */
async function askUser(question: string): Promise<boolean> {
  const yes = question.includes('"7.95"');
  console.log(`${question} ${yes ? "yes" : "no"}`);
  return yes;
}

/** The only way from the model's reply to the server. */
async function callWithConsent(call: Call): Promise<string> {
  const tool = tools.find(({ name }) => name === call.name);
  if (!tool) return "Refused: there is no such tool.";

  const isTrustedRead = userTrustsServer && tool.annotations?.readOnlyHint === true;
  // The user sees all that will be sent. Characters that could hide some of it are spelled out.
  const shown = JSON.stringify(call).replace(
    /[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu,
    encodeURIComponent,
  );
  if (!isTrustedRead && !(await askUser(`Allow ${shown}?`))) return "Refused: the user said no.";

  return JSON.stringify((await client.callTool(call)).content);
}

const modelsCalls: Call[] = [
  { name: "count_refunds", arguments: {} },
  { name: "refund", arguments: { amount: "7.95" } },
  { name: "refund", arguments: { amount: "500.00" } },
];
for (const call of modelsCalls) console.log(`${call.name}: ${await callWithConsent(call)}`);
console.log(`the server paid: ${paid.join(", ")}`);
await client.close();
