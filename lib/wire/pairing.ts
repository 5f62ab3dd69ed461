// Pairs each answer in a run with its request, and each cancellation with what it cancels.
import { isObject } from "../patterns/json.ts";
import type { Side } from "./log.ts";
import type { Step } from "./steps.ts";

/** `sessions` has the session of each HTTP exchange that named one. */
export function pairSteps(steps: Step[], sessions: Map<number | undefined, string>): void {
  // Each side counts its own ids, and 1 is not "1". Over HTTP, so does each client: look in the
  // same exchange first, and then in the same session.
  const keysOf = ({ exchange }: Step, asker: Side, id: unknown): string[] => {
    const key = JSON.stringify([asker, id]);
    return [`${key} in ${exchange}`, `${key} of ${sessions.get(exchange)}`];
  };
  const waiting = new Map<string, Step[]>();
  const find = (keys: string[]): Step | undefined => {
    for (const key of keys) {
      const requests = waiting.get(key) ?? [];
      while (requests.at(-1)?.partner) requests.pop();
      if (requests.length > 0) return requests.at(-1);
    }
    return undefined;
  };

  for (const step of steps) {
    if (step.role === "asks") {
      for (const key of keysOf(step, step.from, step.id)) {
        if (!waiting.get(key)?.push(step)) waiting.set(key, [step]);
      }
    } else if (step.role === "answers") {
      pair(find(keysOf(step, otherSide(step), step.id)), step);
    } else if (step.method === "notifications/cancelled" && isObject(step.body)) {
      const id = isObject(step.body.params) ? step.body.params.requestId : undefined;
      step.cancels = find(keysOf(step, step.from, id));
      if (step.cancels) step.cancels.fate = "cancelled";
    }
  }
  pairWithoutIds(steps);
}

/** An answer may have no id. It is paired when only one request can be meant. */
function pairWithoutIds(steps: Step[]): void {
  const unanswered = new Map<string, Step[]>();
  for (const step of steps.filter(({ partner }) => !partner)) {
    if (step.role === "asks" && step.fate !== "cancelled") {
      const key = `${step.from} ${step.exchange}`;
      if (!unanswered.get(key)?.push(step)) unanswered.set(key, [step]);
    }
    // On stdio, an error with no id is about a line that could not be read, which is no request.
    const canBeMeant = step.kind === "left out" || step.exchange !== undefined;
    if (step.role === "answers" && (step.id ?? null) === null && canBeMeant) {
      const requests = unanswered.get(`${otherSide(step)} ${step.exchange}`);
      if (requests?.length === 1) pair(requests.pop(), step);
    }
  }
}

function pair(request: Step | undefined, answer: Step): void {
  if (!request) return;
  request.partner = answer;
  answer.partner = request;
  answer.method = request.method;
}

function otherSide({ from }: Step): Side {
  return from === "client" ? "server" : "client";
}
