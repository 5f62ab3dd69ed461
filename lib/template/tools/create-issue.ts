import type { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { actOnce } from "../../patterns/act-once.ts";
import { askToConfirm, confirmationOf } from "../../patterns/confirm.ts";
import { printableJson } from "../../patterns/json.ts";
import { maskErrors, ToolError } from "../../patterns/mask-errors.ts";
import type { Tooling } from "../services.ts";

const Input = z.strictObject({
  title: z.string().trim().min(1).max(200).describe("The problem, in one line"),
  body: z.string().max(2_000).default("").describe("What happened, and what should have"),
});
const Output = z.object({ number: z.int(), title: z.string() });

export function registerCreateIssue(server: McpServer, { api, claims, state }: Tooling): void {
  server.registerTool(
    "create_issue",
    {
      title: "Create an issue",
      description: "File a new issue, once the user has confirmed. Others will see it.",
      inputSchema: Input,
      outputSchema: Output,
      annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: false },
    },
    // The handler runs from the top in each round: first to ask, then with the answer.
    maskErrors(async (issue, ctx) => {
      const action = { name: "create_issue", arguments: issue };
      const answer = confirmationOf(action, ctx);
      if (answer.kind === "unasked") {
        // A model wrote the arguments. As JSON, they cannot pass for the server's own words.
        const message = `Create this issue? ${printableJson(issue)}`;
        return askToConfirm(action, { message, label: "Create it" }, state, ctx);
      }
      if (answer.kind === "no") throw new ToolError("The user did not confirm. Do not ask again.");

      // No signal: cancelling would not undo the write, and would only lose its result.
      const write = (): Promise<unknown> => api({ method: "POST", path: "/issues", body: issue });
      return { structuredContent: await actOnce(claims, answer.id, Output, write) };
    }),
  );
}
