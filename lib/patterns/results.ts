// Reads a tool's result as text.
import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import { sortedJson, tryParseJson } from "./json.ts";

/** The text blocks of a tool's result, joined. For a tool that you know to send nothing else. */
export function textOf(result: Pick<CallToolResult, "content">): string {
  return result.content.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n");
}

/** All of a result, for a reader who takes only text. What cannot be text is named as left out. */
export function resultAsText(
  result: Pick<CallToolResult, "content" | "structuredContent">,
): string {
  const parts = result.content.map(blockAsText);
  const data = result.structuredContent;
  // Most servers repeat their structured content in a text block, but none has to.
  const isRepeated = parts.some((part) => sortedJson(tryParseJson(part)) === sortedJson(data));
  if (data !== undefined && !isRepeated) parts.push(JSON.stringify(data));
  return parts.join("\n") || "[The result is empty.]";
}

function blockAsText(block: ContentBlock): string {
  if (block.type === "text") return block.text;
  if (block.type === "resource_link") {
    const about = [block.title ?? block.name, block.description].filter(Boolean).join(". ");
    return `[Link to ${block.uri}: ${about}]`;
  }
  if (block.type === "resource") {
    const { resource } = block;
    if ("text" in resource) return `[Resource ${resource.uri}]\n${resource.text}`;
    return `[Left out: resource ${resource.uri}, ${resource.mimeType ?? "binary"}]`;
  }
  return `[Left out: ${block.type}, ${block.mimeType}]`;
}
