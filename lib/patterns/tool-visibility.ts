// Whom a server meant a tool for. With MCP Apps, that can be the model, a view or both.
import type { Tool } from "@modelcontextprotocol/client";
import { z } from "zod";

const Ui = z.object({ visibility: z.array(z.string()).optional() }).optional();

/** A tool that names no one is for both. One whose metadata cannot be read is for neither. */
export function visibleTo(who: "model" | "app", tool: Tool): boolean {
  const ui = Ui.safeParse(tool._meta?.ui);
  return ui.success && (ui.data?.visibility?.includes(who) ?? true);
}
