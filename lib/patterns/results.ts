import type { CallToolResult } from "@modelcontextprotocol/client";

/** The text blocks of a tool's result, joined. */
export function textOf(result: Pick<CallToolResult, "content">): string {
  return result.content.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n");
}
