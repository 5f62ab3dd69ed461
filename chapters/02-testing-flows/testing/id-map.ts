import { isObject } from "#lib/patterns/json";

/** Pairs the ids in a log with those that the server makes in their place during a replay. */
export class IdMap {
  readonly #fields: string[];
  readonly #ids = new Map<string, string>();

  /** `fields` are the names under which the server returns the ids that it makes. */
  constructor(fields: string[]) {
    this.#fields = fields;
  }

  /** Learns the ids that stand at the same place in a logged result and in a new one. */
  learn(logged: unknown, now: unknown, field = ""): void {
    if (Array.isArray(logged) && Array.isArray(now)) {
      logged.forEach((item, at) => this.learn(item, now[at], field));
    } else if (isObject(logged) && isObject(now)) {
      for (const key of Object.keys(logged)) this.learn(logged[key], now[key], key);
    } else if (this.#fields.includes(field) && isId(logged) && isId(now)) {
      // An id that changes later, or is handed out twice, is a difference to report.
      const known = this.#ids.has(logged) || [...this.#ids.values()].includes(now);
      if (!known) this.#ids.set(logged, now);
    }
  }

  /** A copy of a logged value with the new ids, also where one is a word in a URI or a sentence. */
  apply(logged: unknown): unknown {
    const swap = (word: string): string => this.#ids.get(word) ?? word;
    return JSON.parse(JSON.stringify(logged), (_key, value: unknown) => {
      if (typeof value !== "string") return value;
      return this.#ids.get(value) ?? value.replace(/[\w-]+/g, swap);
    });
  }
}

function isId(value: unknown): value is string {
  return typeof value === "string" && value !== "";
}
