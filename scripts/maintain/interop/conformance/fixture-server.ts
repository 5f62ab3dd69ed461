// A server with the tools, prompts and resources that the conformance suite asks for by name. It is
// served as the finished server is, so the suite tests the patterns that readers copy.
import { randomBytes } from "node:crypto";
import { McpServer, type McpHttpHandler } from "@modelcontextprotocol/server";
import { createBoundedHandler } from "#lib/patterns/bounded-handler";
import { confirmationState } from "#lib/patterns/confirm";
import { mountHandler } from "#lib/patterns/http-app";
import { listen, type Listening } from "#lib/patterns/listen";
import { registerContent } from "./fixture-content.ts";
import { registerQuestions } from "./fixture-questions.ts";
import { registerTools } from "./fixture-tools.ts";

export function serveFixture(): Promise<Listening> {
  const state = confirmationState(randomBytes(32), "the suite");
  const handler: McpHttpHandler = createBoundedHandler(
    () => {
      const server = new McpServer(
        { name: "conformance-fixture", version: "0.1.0" },
        { requestState: state, capabilities: { logging: {} } },
      );
      registerTools(server, handler.notify);
      registerContent(server);
      registerQuestions(server, state);
      return server;
    },
    () => "the suite",
  );
  return listen({ fetch: mountHandler(handler).fetch, handler });
}
