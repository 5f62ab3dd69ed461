// The suite's tools that ask the client for something. In a 2025 session, the SDK turns each
// `inputRequired` into a request from the server.
import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  type ElicitRequestFormParams,
  type InputRequest,
  type InputRequests,
  inputRequired,
  type InputRequiredResult,
  inputResponse,
  type McpServer,
  type RequestStateCodec,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { z } from "zod";
import { prompt } from "./fixture-content.ts";
import { say, text } from "./samples.ts";

type Fields = ElicitRequestFormParams["requestedSchema"]["properties"];
type Outcome = CallToolResult | InputRequiredResult;

const form = (properties: Fields, message = "Please fill this in."): InputRequest =>
  inputRequired.elicit({ message, requestedSchema: { type: "object", properties } });
const sample = (words: string): InputRequest =>
  inputRequired.createMessage({
    messages: [{ role: "user", content: text(words) }],
    maxTokens: 50,
  });

const string = { type: "string" } as const;
const user_name = form({ name: string });
const greeting = sample("Say hello.");
const client_roots = inputRequired.listRoots();
const confirm = form({ ok: { type: "boolean" } });

const WITH_DEFAULTS: Fields = {
  name: { type: "string", default: "John Doe" },
  age: { type: "integer", default: 30 },
  score: { type: "number", default: 95.5 },
  status: { type: "string", enum: ["active", "inactive", "pending"], default: "active" },
  verified: { type: "boolean", default: true },
};

const options = ["option1", "option2"];
const titled = ["value1", "value2"].map((value) => ({ const: value, title: `The ${value}` }));
const WITH_CHOICES: Fields = {
  untitledSingle: { type: "string", enum: options },
  titledSingle: { type: "string", oneOf: titled },
  legacyEnum: { type: "string", enum: ["opt1", "opt2"], enumNames: ["One", "Two"] },
  untitledMulti: { type: "array", items: { type: "string", enum: options } },
  titledMulti: { type: "array", items: { anyOf: titled } },
};

/** Each of these asks once, with no state. */
const ONE_ROUND: Record<string, InputRequests> = {
  test_input_required_result_elicitation: { user_name },
  test_input_required_result_sampling: { capital_question: sample("Name a capital city.") },
  test_input_required_result_list_roots: { client_roots },
  test_streaming_elicitation: { user_name },
  test_missing_capability: { greeting },
  test_elicitation_sep1034_defaults: { details: form(WITH_DEFAULTS) },
  test_elicitation_sep1330_enums: { choices: form(WITH_CHOICES) },
};

/** Each of these keeps the number of its round in signed state. */
const ROUNDS: Record<string, InputRequests[]> = {
  test_input_required_result_request_state: [{ confirm }],
  test_input_required_result_tampered_state: [{ confirm }],
  test_input_required_result_multiple_inputs: [{ user_name, greeting, client_roots }],
  test_input_required_result_multi_round: [
    { step1: user_name },
    { step2: form({ color: string }) },
  ],
};

const Declared = z.object({ [CLIENT_CAPABILITIES_META_KEY]: z.record(z.string(), z.unknown()) });

export function registerQuestions(server: McpServer, state: RequestStateCodec): void {
  for (const [name, questions] of Object.entries(ONE_ROUND)) {
    server.registerTool(name, { description: name }, (ctx) => ask(questions, ctx));
  }
  for (const [name, rounds] of Object.entries(ROUNDS)) {
    server.registerTool(name, { description: name }, (ctx) => askInRounds(rounds, state, ctx));
  }
  server.registerTool(
    "test_sampling",
    { description: "Asks a model.", inputSchema: z.object({ prompt: z.string() }) },
    (args, ctx) => ask({ reply: sample(args.prompt) }, ctx),
  );
  server.registerTool(
    "test_elicitation",
    { description: "Asks the user.", inputSchema: z.object({ message: z.string() }) },
    ({ message }, ctx) => ask({ user: form({ username: string, email: string }, message) }, ctx),
  );
  server.registerTool(
    "test_input_required_result_capabilities",
    { description: "Asks for only what the client says that it can give." },
    (ctx) => {
      const can = Declared.parse(ctx.mcpReq.envelope)[CLIENT_CAPABILITIES_META_KEY];
      return ask(
        { ...(can.elicitation ? { user_name } : {}), ...(can.sampling ? { greeting } : {}) },
        ctx,
      );
    },
  );
  server.registerPrompt(
    "test_input_required_result_prompt",
    { description: "Asks the user.", argsSchema: z.object({}) },
    (_args, ctx) => {
      const inputRequests = { user_context: form({ context: string }) };
      if (!isAnswered(inputRequests, ctx)) return inputRequired({ inputRequests });
      return prompt(text(JSON.stringify(ctx.mcpReq.inputResponses)));
    },
  );
}

function isAnswered(questions: InputRequests, { mcpReq }: ServerContext): boolean {
  const answers = Object.keys(questions).map((key) => inputResponse(mcpReq.inputResponses, key));
  return answers.every(({ kind }) => kind !== "missing");
}

function ask(inputRequests: InputRequests, ctx: ServerContext): Outcome {
  if (!isAnswered(inputRequests, ctx)) return inputRequired({ inputRequests });
  return say(JSON.stringify(ctx.mcpReq.inputResponses ?? {}));
}

async function askInRounds(
  rounds: InputRequests[],
  state: RequestStateCodec,
  ctx: ServerContext,
): Promise<Outcome> {
  const asked = z.number().safeParse(ctx.mcpReq.requestState()).data;
  const round = asked === undefined ? 0 : asked + Number(isAnswered(rounds[asked] ?? {}, ctx));
  const inputRequests = rounds[round];
  if (!inputRequests) return say("state-ok");
  return inputRequired({ inputRequests, requestState: await state.mint(round, ctx) });
}
