import type { Model, ModelReply, ModelRequest } from "../patterns/model.ts";

/** A reply's text, a whole reply, or a function that makes either from the request. */
export type ScriptedReply = string | ModelReply | ((request: ModelRequest) => string | ModelReply);

/** Gives replies that were written in advance, for when a model must misbehave on cue. */
export class ScriptedModel implements Model {
  readonly name = "scripted replies, not a model";
  /** What the host has sent so far. */
  readonly requests: ModelRequest[] = [];
  readonly #script: ScriptedReply[];

  constructor(script: ScriptedReply[]) {
    this.#script = script;
  }

  async reply(request: ModelRequest): Promise<ModelReply> {
    const step = this.#script[this.requests.length];
    if (step === undefined)
      throw new Error(`The script ends after ${this.#script.length} replies.`);
    this.requests.push(structuredClone(request));
    const reply = typeof step === "function" ? step(request) : step;
    return typeof reply === "string" ? { content: reply, finish_reason: "stop" } : reply;
  }
}
