// A tool asks its user before it pays. The user gives each answer that a user can give.
import {
  Client,
  type ElicitResult,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import {
  acceptedContent,
  createMcpHandler,
  inputRequired,
  inputResponse,
  McpServer,
} from "@modelcontextprotocol/server";
import { z } from "zod";

const Form = z.object({ confirm: z.boolean().describe("Pay this refund") });
const refunds: string[] = [];

function buildServer(): McpServer {
  const server = new McpServer({ name: "refunds", version: "0.1.0" });
  server.registerTool(
    "refund_order",
    { description: "Refund a whole order.", inputSchema: z.object({ order_id: z.string() }) },
    ({ order_id }, ctx) => {
      // The first time, there is no answer, so the result is a question.
      const { inputResponses } = ctx.mcpReq;
      if (inputResponse(inputResponses, "refund").kind === "missing") {
        const question = { message: `Refund order ${order_id}?`, requestedSchema: Form };
        return inputRequired({ inputRequests: { refund: inputRequired.elicit(question) } });
      }
      // The second time, only a form that was submitted with its box ticked is a yes.
      if (!acceptedContent(inputResponses, "refund", Form)?.confirm) {
        return { content: [{ type: "text", text: "Not confirmed." }], isError: true };
      }
      refunds.push(order_id);
      return { content: [{ type: "text", text: "Paid." }] };
    },
  );
  return server;
}

// The client's requests go straight to the server's handler, with no socket.
const handler = createMcpHandler(buildServer);
const transport = new StreamableHTTPClientTransport(new URL("http://127.0.0.1/mcp"), {
  fetch: (url, init) => handler.fetch(new Request(url, init)),
});
const client = new Client(
  { name: "my-host", version: "0.1.0" },
  { versionNegotiation: { mode: "auto" }, capabilities: { elicitation: { form: {} } } },
);
await client.connect(transport);

const answers: ElicitResult[] = [
  { action: "decline" },
  { action: "cancel" },
  { action: "accept", content: { confirm: false } },
  { action: "accept", content: { confirm: true } },
];
for (const answer of answers) {
  // A real host shows a form here, and waits for a person.
  client.setRequestHandler("elicitation/create", ({ params }) => {
    console.log(`${params.message} ${JSON.stringify(answer)}`);
    return answer;
  });
  const result = await client.callTool({ name: "refund_order", arguments: { order_id: "O-2476" } });
  console.log(`  ${JSON.stringify(result.content)}, refunds: ${refunds.length}`);
}
await client.close();
