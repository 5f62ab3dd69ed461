// Turns a model's raw reply into tool calls, an answer, or a named reason why it is neither.
// Nothing is ever repaired: a guess at what the model meant could be a payment.
import { z } from "zod";
import { scanReply } from "./call-blocks.ts";
import { isObject, nestsTooDeeply, tryParseJson } from "./json.ts";
import type { ModelReply } from "./model.ts";
import { shorten } from "./text.ts";

const MAX_REPLY_LENGTH = 65_536;
export const MAX_CALLS = 4;

export interface ToolCall {
  name: string;
  arguments: Record<string, unknown>;
}

/** `advice` is written for the model, to be sent back to it. */
export interface Fault<Name extends string> {
  fault: Name;
  advice: string;
}

export type CallFault = Fault<"not-json" | "not-a-call" | "unknown-tool" | "too-many-calls">;
export type ParsedCall = ({ ok: true } & ToolCall) | ({ ok: false } & CallFault);

type ReplyFault = Fault<
  "refused" | "cut" | "too-long" | "unclosed-thinking" | "stray-tag" | "empty"
>;
export type ParsedReply =
  | { kind: "calls"; calls: ParsedCall[] }
  | { kind: "answer"; text: string }
  | ({ kind: "unusable" } & ReplyFault);

const Call = z.strictObject({ name: z.string(), arguments: z.unknown().optional() });

/** Reads `tool_calls` when there are any, and otherwise looks for calls in the text. */
export function parseReply(reply: ModelReply, tools: { name: string }[]): ParsedReply {
  if (reply.refusal) return unusable("refused", `You refused: ${shorten(reply.refusal, 300)}`);
  if (reply.at_token_limit || ["length", "content_filter"].includes(reply.finish_reason)) {
    return unusable("cut", "Your reply was cut off. Reply again, more briefly.");
  }
  if (reply.content.length > MAX_REPLY_LENGTH) {
    return unusable("too-long", "Your reply was too long. Reply again, more briefly.");
  }
  const scan = scanReply(reply.content);
  if (!scan) return unusable("unclosed-thinking", "Close your thinking, then reply.");

  const names = tools.map((tool) => tool.name);
  const calls = (candidates: unknown[]): ParsedReply => ({
    kind: "calls",
    calls: candidates.map((candidate, position) => checkCall(candidate, position, names)),
  });
  if (reply.tool_calls?.length) {
    const functions = reply.tool_calls.map((call) => call.function);
    return calls(functions.map(({ name, arguments: args }) => ({ name, arguments: args })));
  }
  if (scan.strayTag) return unusable("stray-tag", "That call's tags are wrong. Write it again.");

  const written =
    scan.blocks.length > 0 ? scan.blocks.flatMap(readJson) : untaggedCalls(scan.said, names);
  if (written.length > 0) return calls(written);

  // Some models say "no tool" with an empty list of calls.
  const text = scan.said.replace(/<tool_call>\s*\[\s*\]\s*(<\/tool_call>)?/g, "").trim();
  return text ? { kind: "answer", text } : unusable("empty", "Your reply was empty. Reply again.");
}

/** JSON without tags is a call only when it is the whole reply, and names listed tools. */
function untaggedCalls(said: string, names: string[]): unknown[] {
  const fenced = /^```(?:json)?([^]*)```$/.exec(said);
  const values = [readJson(fenced?.[1] ?? said)].flat();
  const listed = (value: unknown): boolean =>
    isObject(value) && names.some((name) => name === value.name);
  return values.every(listed) ? values : [];
}

function checkCall(candidate: unknown, position: number, names: string[]): ParsedCall {
  const failed = (fault: CallFault["fault"], advice: string): ParsedCall => ({
    ok: false,
    fault,
    advice,
  });
  if (position >= MAX_CALLS) {
    return failed("too-many-calls", `Make at most ${MAX_CALLS} calls in one reply.`);
  }
  const call = Call.safeParse(candidate).data;
  const given = call?.arguments ?? {};
  const args = typeof given === "string" ? readJson(given || "{}") : given;
  if (candidate === undefined || args === undefined) {
    return failed("not-json", "That call is not valid JSON, or nests too deeply. Write it again.");
  }
  if (!call || !isObject(args)) {
    return failed("not-a-call", 'A call is {"name": "…", "arguments": {…}}. Write it again.');
  }
  if (!names.includes(call.name)) {
    const unknown = JSON.stringify(shorten(call.name, 64));
    return failed("unknown-tool", `There is no tool ${unknown}. Use one of: ${names.join(", ")}.`);
  }
  return { ok: true, name: call.name, arguments: args };
}

function readJson(text: string): unknown {
  const withinLimits = text.length <= MAX_REPLY_LENGTH && !nestsTooDeeply(text);
  return withinLimits ? tryParseJson(text) : undefined;
}

function unusable(fault: ReplyFault["fault"], advice: string): ParsedReply {
  return { kind: "unusable", fault, advice };
}
