import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { askUser, server, tryTools } from "./trial.mjs";

const client = new Client(
  { name: "my-host", version: "0.1.0" },
  {
    capabilities: { elicitation: { form: {} } },
    ...(process.argv.includes("--auto") && { versionNegotiation: { mode: "auto" } }),
  },
);
client.setRequestHandler("elicitation/create", ({ params }) => askUser(params));
await client.connect(
  server.url
    ? new StreamableHTTPClientTransport(new URL(server.url))
    : new StdioClientTransport(server),
);

const { tools } = await client.listTools();
const call = (name, args) => client.callTool({ name, arguments: args });

await tryTools(
  tools.map(({ name }) => name),
  call,
);
await client.close();
