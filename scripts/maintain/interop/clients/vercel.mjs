import { createMCPClient, ElicitationRequestSchema } from "@ai-sdk/mcp";
import { StdioMCPTransport } from "@ai-sdk/mcp/mcp-stdio";
import { askUser, server, tryTools } from "./trial.mjs";

const client = await createMCPClient({
  transport: server.url ? { type: "http", url: server.url } : new StdioMCPTransport(server),
  capabilities: { elicitation: {} },
});
client.onElicitationRequest(ElicitationRequestSchema, ({ params }) => askUser(params));

// An application gives these to generateText, which calls execute for the model.
const tools = await client.tools();
const call = (name, args) => tools[name].execute(args, { toolCallId: "1", messages: [] });

await tryTools(Object.keys(tools), call);
await client.close();
