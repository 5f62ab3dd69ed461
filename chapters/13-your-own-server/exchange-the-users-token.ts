// Maya asks for her own private issue and for Bram's. The API's answer depends on the token it gets.
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { connect } from "#lib/connect";
import { serveOnLoopback } from "#lib/loopback";
import { createTokenExchange } from "#lib/patterns/exchange-token";
import { maskErrors } from "#lib/patterns/mask-errors";
import { textOf } from "#lib/patterns/results";
import { transportTo } from "#lib/patterns/test-client";
import { Diagram } from "#lib/wire/diagram";
import { CLIENT, login, MASTER_KEY, privateIssues } from "./servers/login-and-api.ts";

let diagram = new Diagram();
await using issuer = await serveOnLoopback({
  fetch: (request) => diagram.exchange("Server", "Issuer", request, login.fetch),
});
await using api = await serveOnLoopback({
  fetch: (request) => diagram.exchange("Server", "API", request, privateIssues.fetch),
});

type TokenForApi = (userToken: string) => string | Promise<string>;

function buildServer(tokenForApi: TokenForApi): McpServer {
  const server = new McpServer({ name: "tracker", version: "0.1.0" });
  server.registerTool(
    "get_issue",
    { inputSchema: z.object({ number: z.int() }) },
    maskErrors(async ({ number }, ctx) => {
      // Take the token from this request. A 2025 session's server object outlives its first token.
      const userToken = ctx.http?.authInfo?.token;
      if (!userToken) throw new Error("A call came with no verified token.");
      const headers = { Authorization: `Bearer ${await tokenForApi(userToken)}` };
      const response = await fetch(`${api.url}/issues/${number}`, { headers });
      const text = `${response.status} ${await response.text()}`;
      return { content: [{ type: "text", text }], isError: !response.ok };
    }),
  );
  return server;
}

async function readAsMaya(label: string, tokenForApi: TokenForApi): Promise<void> {
  // Chapter 9's token check would verify the token, and pass this on.
  const authInfo = { token: "maya for mcp-server", clientId: "my-host", scopes: [] };
  const handler = createMcpHandler(() => buildServer(tokenForApi));
  const answer = (request: Request): Promise<Response> => handler.fetch(request, { authInfo });
  await using client = await connect(
    transportTo({ fetch: (request) => diagram.exchange("Client", "Server", request, answer) }),
  );

  diagram = new Diagram("Client", "Server", "Issuer", "API");
  console.log(label);
  for (const number of [1, 2]) {
    const result = await client.callTool({ name: "get_issue", arguments: { number } });
    console.log(`  issue ${number}: ${textOf(result)}`);
  }
}

const tokenUrl = `${issuer.url}/token`;
const exchange = createTokenExchange({ tokenUrl, ...CLIENT, audience: "tracker" });

await readAsMaya("The server's own key", () => MASTER_KEY);
await readAsMaya("Maya's token, passed on", (userToken) => userToken);
await readAsMaya("Maya's token, exchanged", exchange);
console.log(`\n${diagram.toString()}`);
