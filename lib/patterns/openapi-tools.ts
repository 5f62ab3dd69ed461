// Offers an API's operation as a tool. One that changes anything is confirmed, and done once.
import {
  type CallToolResult,
  fromJsonSchema,
  type InputRequiredResult,
  type McpServer,
  type RequestStateCodec,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { z } from "zod";
import { actOnce, type Claims } from "./act-once.ts";
import type { ApiRequest } from "./call-api.ts";
import { askToConfirm, confirmationOf } from "./confirm.ts";
import { printableJson } from "./json.ts";
import { maskErrors, ToolError } from "./mask-errors.ts";
import { type Operation, requestFor } from "./openapi-request.ts";
import { printable, shorten } from "./text.ts";

/** A user cannot check a longer question, and cutting it would leave a place to hide things. */
const MAX_QUESTION_LENGTH = 4_000;

type Arguments = Record<string, unknown>;

export interface Upstream {
  /** Returns the answer's JSON. A refusal is a `ToolError`. */
  api: (request: ApiRequest) => Promise<unknown>;
  claims: Claims;
  state: RequestStateCodec;
  /** In characters. By default, 20,000. */
  maxResultLength?: number;
}

export interface OperationTool {
  operation: Operation;
  readOnly: boolean;
  register: (server: McpServer, upstream: Upstream) => void;
  /** What a call to the tool does, the check of its arguments included. */
  run: (
    args: unknown,
    upstream: Upstream,
    ctx: ServerContext,
  ) => Promise<CallToolResult | InputRequiredResult>;
}

/** This compiles the schema, so call it once for each process, and not for each request. */
export function toolFor(operation: Operation): OperationTool {
  const { name, description, method } = operation;
  const inputSchema = fromJsonSchema<Arguments>(operation.inputSchema);
  const readOnly = method === "GET";

  const run: OperationTool["run"] = maskErrors(async (given, upstream, ctx) => {
    const checked = await inputSchema["~standard"].validate(given);
    if (checked.issues) throw new ToolError(`Wrong arguments: ${checked.issues[0]?.message}`);
    const request = requestFor(operation, checked.value);
    if (!readOnly) return confirmAndWrite(name, request, upstream, ctx);
    const answer = await upstream.api({ ...request, signal: ctx.mcpReq.signal });
    return resultOf(answer, upstream, "To read the rest, ask for less at a time.");
  });

  return {
    operation,
    readOnly,
    run,
    register(server, upstream) {
      const about = { description, inputSchema, annotations: { readOnlyHint: readOnly } };
      server.registerTool(name, about, (args, ctx) => run(args, upstream, ctx));
    },
  };
}

async function confirmAndWrite(
  name: string,
  request: ApiRequest,
  upstream: Upstream,
  ctx: ServerContext,
): Promise<CallToolResult | InputRequiredResult> {
  const action = { name, arguments: request };
  const answer = confirmationOf(action, ctx);
  if (answer.kind === "no") throw new ToolError("The user did not confirm. Do not ask again.");
  if (answer.kind === "unasked") {
    const { "Content-Type": _type, ...headers } = request.headers ?? {};
    const sent = printableJson({ ...headers, body: request.body }).replace(/^\{\}$/, "");
    const message = printable(`Send ${request.method} ${request.path} ${sent}`.trim() + "?");
    if (message.length > MAX_QUESTION_LENGTH) throw new ToolError("That is too long to confirm.");
    return askToConfirm(action, { message, label: "Send it" }, upstream.state, ctx);
  }

  // An API that knows idempotency keys uses this one. For the others there is the claim.
  const headers = { ...request.headers, "Idempotency-Key": answer.id };
  const write = (): Promise<unknown> => upstream.api({ ...request, headers });
  const made = await actOnce(upstream.claims, answer.id, z.unknown(), write);
  return resultOf(made, upstream, "The write was made, so do not repeat it.");
}

/** A cut is announced, or the model would take a part for the whole. */
function resultOf(
  answer: unknown,
  { maxResultLength = 20_000 }: Upstream,
  advice: string,
): CallToolResult {
  const whole = JSON.stringify(answer ?? "Done. The API sent nothing back.");
  const note = `\n[Cut from ${whole.length} characters. ${advice}]`;
  const text = whole.length > maxResultLength ? shorten(whole, maxResultLength) + note : whole;
  return { content: [{ type: "text", text }] };
}
