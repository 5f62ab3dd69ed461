// Mounts an MCP handler in an Express app that exists already: first carelessly, then with care.
import { createServer } from "node:http";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { hostHeaderValidation, originValidation } from "@modelcontextprotocol/express";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import express from "express";
import { listenOnLoopback } from "#lib/loopback";
import { textOf } from "#lib/patterns/results";

function buildServer(): McpServer {
  const server = new McpServer({ name: "tracker", version: "0.1.0" });
  server.registerTool("count_issues", { description: "Count the open issues." }, () => ({
    content: [{ type: "text", text: "2 open issues" }],
  }));
  return server;
}
const serveMcp = toNodeHandler(createMcpHandler(buildServer, { onerror: console.error }));

// Like most apps, this one parses JSON for all of its routes.
const app = express().use(express.json());

app.all("/no-body", (request, response) => serveMcp(request, response));
app.all("/no-guards", (request, response) => serveMcp(request, response, request.body));

// In production these name your public host.
const guards = [hostHeaderValidation(["127.0.0.1"]), originValidation(["127.0.0.1"])];
app.all("/mcp", ...guards, (request, response) => serveMcp(request, response, request.body));

await using site = await listenOnLoopback(createServer(app));

async function call(path: string, headers: Record<string, string>): Promise<string> {
  const client = new Client({ name: "my-host", version: "0.1.0" });
  try {
    const url = new URL(path, site.url);
    await client.connect(new StreamableHTTPClientTransport(url, { requestInit: { headers } }));
    return textOf(await client.callTool({ name: "count_issues" }));
  } catch (error) {
    // The error quotes the body of the refusal. Only its message is shown.
    return /"message":"(.*?)"/.exec(String(error))?.[1] ?? String(error);
  } finally {
    await client.close();
  }
}

for (const path of ["/no-body", "/no-guards", "/mcp"]) {
  console.log(path);
  console.log(`  from a host: ${await call(path, {})}`);
  console.log(`  from another site: ${await call(path, { Origin: "https://other.example" })}`);
}
