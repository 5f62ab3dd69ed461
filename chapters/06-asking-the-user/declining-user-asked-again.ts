// A handler that cannot tell "no" from "not asked yet" keeps asking until the client gives up.
import { acceptedContent, inputRequired, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { CAN_ASK } from "#lib/connect";
import { connectInProcess } from "#lib/in-process";
import { textOf } from "#lib/patterns/results";
import { messageOf } from "#lib/patterns/text";

const Confirmation = z.object({ confirm: z.boolean() });
const question = inputRequired.elicit({ message: "Go ahead?", requestedSchema: Confirmation });

function buildServer(): McpServer {
  const server = new McpServer({ name: "shop-nagging", version: "0.1.0" });
  server.registerTool("ask", { description: "Ask the user whether to go ahead." }, (ctx) => {
    const answer = acceptedContent(ctx.mcpReq.inputResponses, "go", Confirmation);
    // The fault: there is no content before the question, and none after a refusal either.
    if (!answer) return inputRequired({ inputRequests: { go: question } });
    return { content: [{ type: "text", text: `confirm is ${answer.confirm}` }] };
  });
  return server;
}

await using client = await connectInProcess(buildServer, CAN_ASK);
let questions = 0;
client.setRequestHandler("elicitation/create", () => {
  questions++;
  return { action: "decline" };
});

console.log(`outcome: ${await client.callTool({ name: "ask" }).then(textOf, messageOf)}`);
console.log(`times declined: ${questions}`);
