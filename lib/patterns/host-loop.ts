// The host's loop: ask the model, make its calls, show it the results, and know when to stop.
import type { Message, Model, ModelReply, ModelRequest } from "./model.ts";
import { shorten } from "./text.ts";
import type { ParsedReply } from "./parse-reply.ts";
import type { Call, HostTool, ListedTool, Outcome } from "./toolbox.ts";

export const LIMITS = { turns: 6, calls: 8, badReplies: 3, resultLength: 2_000 };

/** One way to offer tools to a model, and to find the calls in its reply. */
export interface Dialect {
  /** Adds the tools and the instructions to the conversation so far. */
  request(tools: ListedTool[], conversation: Message[]): ModelRequest;
  read(reply: ModelReply, tools: ListedTool[]): ParsedReply;
}

export interface Host {
  model: Model;
  dialect: Dialect;
  tools: HostTool[];
  /** The only way from a reply to a server. Put the guards here. */
  run: (call: Call) => Promise<Outcome>;
  limits?: Partial<typeof LIMITS>;
  /** Hears of each step. The text is from outside: make it printable before you show it. */
  onStep?: (step: "call" | "result" | "error" | "not run", text: string) => void;
}

/** A draft for a person to send, or the limit that hands the work to a person. */
export type Ending = { kind: "draft" | "stopped"; text: string };

/** Works on one task until the model answers, or a limit is reached. */
export async function runLoop(host: Host, task: string): Promise<Ending> {
  const { model, dialect, tools, run, onStep } = host;
  const limits = { ...LIMITS, ...host.limits };
  const conversation: Message[] = [{ role: "user", content: task }];
  let calls = 0;
  let badReplies = 0;

  for (let turn = 1; turn <= limits.turns; turn++) {
    const reply = await model.reply(dialect.request(tools, [...conversation]));
    const parsed = dialect.read(reply, tools);
    if (parsed.kind === "answer") return { kind: "draft", text: parsed.text };

    const requests = parsed.kind === "calls" ? parsed.calls : [{ ...parsed, ok: false } as const];
    const results: string[] = [];
    for (const request of requests) {
      if (!request.ok) {
        onStep?.("not run", `${request.fault}: ${request.advice}`);
        results.push(`Error: ${request.advice}`);
        continue;
      }
      if (++calls > limits.calls) return stopped(`The limit is ${limits.calls} calls.`);
      const tool = tools.find(({ name }) => name === request.name);
      if (!tool) throw new Error(`The dialect let through an unlisted tool, ${request.name}.`);

      onStep?.("call", `${tool.name} ${JSON.stringify(request.arguments)}`);
      const { text, isError } = await run({ tool, arguments: request.arguments });
      const shown = fit(text, limits.resultLength);
      onStep?.(isError ? "error" : "result", shown);
      results.push(isError ? `Error: ${shown}` : shown);
    }

    if (requests.some(({ ok }) => !ok) && ++badReplies >= limits.badReplies) {
      return stopped(`The limit is ${limits.badReplies} bad replies.`);
    }
    conversation.push(...exchange(parsed.kind === "calls" ? reply : undefined, results));
  }
  return stopped(`The limit is ${limits.turns} turns.`);
}

function stopped(text: string): Ending {
  return { kind: "stopped", text };
}

/** Says that it cut, or the model would take part of a result for the whole. */
function fit(text: string, limit: number): string {
  if (text.length <= limit) return text;
  return `${shorten(text, limit)} [Cut from ${text.length} characters. Ask for less.]`;
}

/** One turn, as the model reads it next time. An unusable reply is not shown to it again. */
function exchange(reply: ModelReply | undefined, results: string[]): Message[] {
  const content = reply?.content ?? "(unusable reply)";
  // Some endpoints give no ids, and each result must name its call.
  const native = reply?.tool_calls?.map((call, at) => ({ ...call, id: call.id ?? `call_${at}` }));
  if (!native?.length) {
    const blocks = results.map((result) => `<tool_response>\n${result}\n</tool_response>`);
    return [
      { role: "assistant", content },
      { role: "user", content: blocks.join("\n") },
    ];
  }
  return [
    { role: "assistant", content, tool_calls: native },
    ...native.map(({ id }, at): Message => {
      return { role: "tool", tool_call_id: id, content: results[at] ?? "Error: Not run." };
    }),
  ];
}
