import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { askUser, server, tryTools } from "./trial.mjs";

const capabilities = { elicitation: { form: {} } };
const client = new Client({ name: "my-host", version: "0.1.0" }, { capabilities });
client.setRequestHandler(ElicitRequestSchema, ({ params }) => askUser(params));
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
