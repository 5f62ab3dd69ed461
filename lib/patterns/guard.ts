// Guards are code between a model's reply and a server. What the model says cannot switch one off.
import { type Call, type Outcome, sendCall } from "./toolbox.ts";

export interface Decision {
  allowed: boolean;
  /** Goes into the audit record and, for a refusal, to the model. */
  reason: string;
}

export type Guard = (call: Call) => Decision | Promise<Decision>;

/** Hears what was decided before a call is sent. What it returns hears how a sent call ended. */
export type Audit = (call: Call, decision: Decision) => (outcome: Outcome) => void;

/** Sends a call only if every guard allows it. If a guard or the audit throws, nothing is sent. */
export function guarded(
  guards: [Guard, ...Guard[]],
  audit?: Audit,
): (call: Call) => Promise<Outcome> {
  return async (call) => {
    const decision = await decide(guards, call);
    const recordOutcome = audit?.(call, decision);
    if (!decision.allowed) return { text: `Refused: ${decision.reason}.`, isError: true };

    const outcome = await sendCall(call);
    recordOutcome?.(outcome);
    return outcome;
  };
}

async function decide(guards: Guard[], call: Call): Promise<Decision> {
  const reasons: string[] = [];
  for (const guard of guards) {
    const decision = await guard(call);
    if (!decision.allowed) return decision;
    reasons.push(decision.reason);
  }
  return { allowed: true, reason: reasons.join("; ") };
}
