// One round of a call that asks for input. `callTool` runs every round by itself; with these, an
// example or a test can stop between two, and change, repeat or lose the second.
import {
  type CallToolResult,
  type Client,
  type InputRequiredResult,
  isInputRequiredResult,
  ProtocolError,
  specTypeSchemas,
  withInputRequired,
} from "@modelcontextprotocol/client";
import { textOf } from "./patterns/results.ts";

export type Round = {
  name: string;
  arguments: Record<string, unknown>;
  inputResponses?: Record<string, unknown>;
  requestState?: string;
};

export function sendRound(
  client: Client,
  params: Round,
): Promise<CallToolResult | InputRequiredResult> {
  const eitherResult = withInputRequired(specTypeSchemas.CallToolResult);
  return client.request({ method: "tools/call", params }, eitherResult, {
    allowInputRequired: true,
  });
}

/** Sends the first round, and returns the second, unsent, as if the user had confirmed. */
export async function confirmed(client: Client, call: Round): Promise<Round> {
  const asked = await sendRound(client, call);
  if (!isInputRequiredResult(asked)) throw new Error(`No question came: ${textOf(asked)}`);

  const yes = { action: "accept", content: { confirm: true } };
  const questions = Object.keys(asked.inputRequests ?? {});
  const inputResponses = Object.fromEntries(questions.map((key) => [key, yes]));
  return { ...call, inputResponses, requestState: asked.requestState };
}

/** Sends a round, and says in one line what came of it. */
export async function outcomeOf(client: Client, round: Round): Promise<string> {
  try {
    const result = await sendRound(client, round);
    if (isInputRequiredResult(result)) return "asked again";
    return result.isError ? `tool error: ${textOf(result)}` : textOf(result);
  } catch (error) {
    if (!(error instanceof ProtocolError)) throw error;
    return `error ${error.code}: ${error.message}`;
  }
}
