import type { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { maskErrors } from "../../patterns/mask-errors.ts";
import type { Tooling } from "../services.ts";

const Input = z.strictObject({ number: z.int().min(1).describe("The issue's number, such as 2") });
const Output = z.object({
  number: z.int(),
  title: z.string(),
  state: z.string(),
  body: z.string(),
});

export function registerGetIssue(server: McpServer, { api }: Tooling): void {
  server.registerTool(
    "get_issue",
    {
      title: "Get an issue",
      description: "Read one issue in full. Use it when you know the issue's number.",
      inputSchema: Input,
      outputSchema: Output,
      annotations: { readOnlyHint: true },
    },
    maskErrors(async ({ number }, ctx) => {
      // A number is safe in a path. Put a string there with `pathSegment`, from call-api.ts.
      const issue = await api({ path: `/issues/${number}`, signal: ctx.mcpReq.signal });
      return { structuredContent: Output.parse(issue) };
    }),
  );
}
