// Reads the calls in a relay's log. It refuses a log that could not be replayed as it happened.
import { fileURLToPath } from "node:url";
import { z } from "zod";
import { runsOf, type Step } from "#lib/wire/conversation";
import { readLog } from "#lib/wire/log";
import { REDACTED } from "#lib/patterns/redact";

const Fields = z.record(z.string(), z.unknown());

/** Parsing drops `_meta`, which belongs to the client that was logged. */
export const Call = z.discriminatedUnion("method", [
  z.object({
    method: z.literal("tools/call"),
    params: z.object({ name: z.string(), arguments: Fields.optional() }),
  }),
  z.object({ method: z.literal("resources/read"), params: z.object({ uri: z.string() }) }),
]);
export type Call = z.infer<typeof Call>;

const Answer = z.object({
  result: Fields.optional(),
  error: z.object({ code: z.number() }).optional(),
});
export type Answer = z.infer<typeof Answer>;

export interface LoggedCall {
  /** Such as "call 2, add_item". */
  label: string;
  call: Call;
  answer: Answer;
}

export function loggedCalls(file: string | URL): LoggedCall[] {
  const log = readLog(typeof file === "string" ? file : fileURLToPath(file), (line) => {
    throw new Error(`Cannot replay the log: line ${line} was cut off.`);
  });
  const steps = runsOf(log).flatMap((run) => run.steps);
  if (steps.some(({ kind }) => kind === "left out")) {
    throw new Error("Cannot replay the log: the relay left a message out of it.");
  }
  const calls = steps.filter(
    ({ kind, method }) =>
      kind === "request" && (method === "tools/call" || method === "resources/read"),
  );
  // A replay of nothing would always pass.
  if (calls.length === 0) throw new Error("Cannot replay the log: it holds no calls.");
  return calls.map((step, index) => toLoggedCall(step, index + 1));
}

function toLoggedCall({ body, partner }: Step, number: number): LoggedCall {
  const call = Call.safeParse(body).data;
  if (!call) throw new Error(`Cannot replay call ${number}: its params are malformed.`);
  const label = `call ${number}, ${call.method === "tools/call" ? call.params.name : call.method}`;
  const refuse = (why: string): Error => new Error(`Cannot replay ${label}: ${why}.`);

  if (JSON.stringify(call).includes(REDACTED)) throw refuse("its arguments were redacted");
  if (!partner) throw refuse("it was never answered");
  const answer = Answer.parse(partner.body);
  const { resultType = "complete" } = answer.result ?? {};
  if (resultType !== "complete") throw refuse("its answer was not a final one");
  return { label, call, answer };
}
