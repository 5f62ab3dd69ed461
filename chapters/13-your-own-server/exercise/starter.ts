import type { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { maskErrors, ToolError } from "#lib/patterns/mask-errors";
import type { Tooling } from "#lib/template/services";

const Input = z.strictObject({
  number: z.int().min(1).describe("The issue's number"),
  body: z.string().min(1).max(2_000).describe("The comment"),
  confirmed: z.boolean().default(false).describe("Set this once the user has agreed"),
});
const Output = z.object({ id: z.int() });

// `Tooling` also holds `state`, which signs questions, and `claims`, which the replicas share.
export function registerAddComment(server: McpServer, { api }: Tooling): void {
  server.registerTool(
    "add_comment",
    {
      description: "Comment on an issue, once the user has confirmed. Others will see it.",
      inputSchema: Input,
      outputSchema: Output,
    },
    maskErrors(async ({ number, body, confirmed }) => {
      if (!confirmed) throw new ToolError("Ask the user, and call again with confirmed: true.");

      const path = `/issues/${number}/comments`;
      const comment = await api({ method: "POST", path, body: { body } });
      return { structuredContent: Output.parse(comment) };
    }),
  );
}
