// An API's operation as plain data, and the HTTP request that a tool's arguments make of it.
import { z } from "zod";
import { type ApiRequest, pathSegment } from "./call-api.ts";
import { ToolError } from "./mask-errors.ts";

export const Operation = z.object({
  /** The tool's name. */
  name: z.string(),
  description: z.string(),
  method: z.string(),
  path: z.string().startsWith("/"),
  contentType: z.string().optional(),
  /** Where each of the tool's arguments goes, and under which name. */
  inputs: z.array(
    z.object({
      argument: z.string(),
      place: z.enum(["path", "query", "header", "body"]),
      name: z.string(),
      separator: z.string().optional(),
    }),
  ),
  /** Optional parameters of the API that the tool does not offer. */
  leftOut: z.array(z.string()),
  inputSchema: z.record(z.string(), z.unknown()),
});
export type Operation = z.infer<typeof Operation>;

/** The arguments have passed the operation's schema. One that is unsafe is a `ToolError`. */
export function requestFor(operation: Operation, args: Record<string, unknown>): ApiRequest {
  const { method, contentType } = operation;
  const headers = new Map(contentType ? [["Content-Type", contentType]] : []);
  const query = new URLSearchParams();
  const segments = new Map<string, string>();
  let body: unknown;

  for (const { argument, place, name, separator } of operation.inputs) {
    const value = Object.hasOwn(args, argument) ? args[argument] : undefined;
    if (place === "body") {
      body = value;
      continue;
    }
    const items = [value ?? []].flat().map(asText);
    const texts = separator === undefined || items.length === 0 ? items : [items.join(separator)];
    for (const text of texts) {
      if (place === "query") query.append(name, text);
      else if (place === "path") segments.set(name, text);
      else if (/^[ -~]*$/.test(text)) headers.set(name, text);
      else throw new ToolError(`Give ${argument} as one line of ASCII text.`);
    }
  }

  const path = operation.path.replace(/\{([^}]*)\}/g, (_all, name: string) => {
    const text = segments.get(name) ?? "";
    // Some APIs decode a path before they resolve it, so "a/../b" is unsafe even when encoded.
    if (text === "" || text.split(/[/\\]/).some((part) => part === "." || part === "..")) {
      throw new ToolError(`${name} cannot be empty, or hold "." or ".." as a part of a path.`);
    }
    return pathSegment(text);
  });
  const search = query.size > 0 ? `?${query.toString()}` : "";
  return { method, path: path + search, headers: Object.fromEntries(headers), body };
}

function asText(value: unknown): string {
  // JSON has rounded such a number already, so as an id it would name another record.
  if (Number.isInteger(value) && !Number.isSafeInteger(value)) {
    throw new ToolError("That number is too large to send exactly, so nothing was sent.");
  }
  return typeof value === "string" ? value : JSON.stringify(value);
}
