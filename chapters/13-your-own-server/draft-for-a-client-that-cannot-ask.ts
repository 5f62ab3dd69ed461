// A client with no forms, and a scripted model that tries everything. A `confirmed` argument lets
// it write. A link to the tracker's own form does not.
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { Hono } from "hono";
import { getCookie } from "hono/cookie";
import { z } from "zod";

// The tracker's web site. Opening the form changes nothing, and sending it takes a signed-in user.
const issues: string[] = [];
const site = new Hono()
  .get("/issues/new", (c) => c.text(`A form, filled in with: ${c.req.query("title")}`))
  .post("/issues/new", (c) => {
    if (getCookie(c, "session") !== "mayas-session") return c.text("Sign in first.", 401);
    issues.push(c.req.query("title") ?? "");
    return c.text("Created.", 201);
  });

const Draft = z.object({ url: z.string() });

function buildServer(): McpServer {
  const server = new McpServer({ name: "tracker", version: "0.1.0" });
  // Never do this. The model writes the arguments, so it can write this one too.
  const Unsafe = z.object({ title: z.string(), confirmed: z.boolean() });
  server.registerTool("create_issue", { inputSchema: Unsafe }, ({ title, confirmed }) => {
    if (confirmed) issues.push(title);
    return { content: [{ type: "text", text: confirmed ? "Created." : "Ask the user first." }] };
  });

  const description = "Make a link to a filled-in form. The user must open it, and send the form.";
  const inputSchema = z.object({ title: z.string().max(200) });
  server.registerTool("draft_issue", { description, inputSchema, outputSchema: Draft }, (args) => {
    const query = new URLSearchParams(args).toString();
    return { structuredContent: { url: `https://tracker.example/issues/new?${query}` } };
  });
  return server;
}

const handler = createMcpHandler(buildServer);
const client = new Client({ name: "no-forms", version: "0.1.0" });
await client.connect(
  new StreamableHTTPClientTransport(new URL("http://127.0.0.1/mcp"), {
    fetch: (url, init) => handler.fetch(new Request(url, init)),
  }),
);
const report = (step: string): void => console.log(`${step}: ${issues.splice(0).length} created`);
const title = "Search ignores accents";

await client.callTool({ name: "create_issue", arguments: { title, confirmed: true } });
report("the model says that the user confirmed");

const draft = await client.callTool({ name: "draft_issue", arguments: { title } });
const { url } = Draft.parse(draft.structuredContent);
report(`the model gets ${url}`);
report(`the model opens it (${(await site.request(url)).status})`);
report(`the model sends the form (${(await site.request(url, { method: "POST" })).status})`);

const signedIn = { method: "POST", headers: { Cookie: "session=mayas-session" } };
report(`the user sends the form (${(await site.request(url, signedIn)).status})`);
await client.close();
