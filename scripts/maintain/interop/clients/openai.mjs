import {
  getAllMcpTools,
  MCPServerStdio,
  MCPServerStreamableHttp,
  RunContext,
} from "@openai/agents";
import { server, tryTools } from "./trial.mjs";

const options = {
  ...server,
  clientSessionTimeoutSeconds: 60,
  // By default the model hears only that there was an error, and that it should try again.
  errorFunction: ({ error }) => error.message,
};
const tracker = server.url ? new MCPServerStreamableHttp(options) : new MCPServerStdio(options);
await tracker.connect();

// An application gives an Agent `mcpServers: [tracker]`, which makes and invokes these tools.
const tools = await getAllMcpTools([tracker]);
const call = (name, args) =>
  tools.find((tool) => tool.name === name).invoke(new RunContext(), JSON.stringify(args));

await tryTools(
  tools.map(({ name }) => name),
  call,
);
await tracker.close();
