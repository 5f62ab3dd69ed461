import { inputRequired, inputResponse, McpServer } from "@modelcontextprotocol/server";
import { expect, test } from "vitest";
import { z } from "zod";
import { connectTestClient } from "./test-client.ts";

function build() {
  const server = new McpServer({ name: "test", version: "1" });
  server.registerTool("ask", {}, (ctx) => {
    const q = inputRequired.elicit({ message: "Sure?", requestedSchema: z.object({}) });
    const answer = inputResponse(ctx.mcpReq.inputResponses, "q");
    if (answer.kind !== "elicit") return inputRequired({ inputRequests: { q } });
    return { content: [], structuredContent: { action: answer.action, at: new Date(0) } };
  });
  return server;
}

test("speaks 2026-07-28 in real JSON, and with options can answer a question", async () => {
  await using client = await connectTestClient(build, {
    capabilities: { elicitation: { form: {} } },
  });
  client.setRequestHandler("elicitation/create", () => ({ action: "decline" }));
  expect(client.getNegotiatedProtocolVersion()).toBe("2026-07-28");
  expect((await client.callTool({ name: "ask" })).structuredContent).toEqual({
    action: "decline",
    at: "1970-01-01T00:00:00.000Z",
  });
});
