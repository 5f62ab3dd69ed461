// A model that lacks an id makes one up, and a made-up id can be someone else's record.
import type { Guard } from "./guard.ts";
import { shorten } from "./text.ts";
import type { Outcome } from "./toolbox.ts";

export interface IdKind {
  /** Every id of this kind in a text, written so that two spellings of one id are equal. */
  find(text: string): string[];
  /** Tells the model what to do when it has no such id. */
  advice: string;
}

export interface KnownIds {
  guard: Guard;
  /** Give it each call's outcome. A later call may then use the ids in that result. */
  learn(outcome: Outcome): void;
}

/**
 * Refuses an id that is in neither the task nor an earlier result. `kinds` is keyed by the name of
 * a top-level argument. Make one for each task, and leave the prompt's examples out of `task`.
 */
export function knownIds(task: string, kinds: Record<string, IdKind>): KnownIds {
  const sources = [task];

  function isKnown(value: unknown, kind: IdKind): boolean {
    if (typeof value !== "string" && typeof value !== "number") return false;
    const known = new Set(sources.flatMap((source) => kind.find(source)));
    const given = kind.find(String(value));
    return given.length > 0 && given.every((id) => known.has(id));
  }

  return {
    guard(call) {
      for (const [name, kind] of Object.entries(kinds)) {
        for (const value of [call.arguments[name] ?? []].flat()) {
          if (isKnown(value, kind)) continue;
          const id = shorten(JSON.stringify(value), 64);
          return { allowed: false, reason: `nobody gave the ${name} ${id}. ${kind.advice}` };
        }
      }
      return { allowed: true, reason: "no id is made up" };
    },
    learn({ text, isError }) {
      // An error often quotes the id that it refuses, which must not make that id known.
      if (!isError) sources.push(text);
    },
  };
}
