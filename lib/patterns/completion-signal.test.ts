import { EventEmitter, once } from "node:events";
import { Client } from "@modelcontextprotocol/client";
import { completable, InMemoryTransport, McpServer } from "@modelcontextprotocol/server";
import { expect, test } from "vitest";
import { z } from "zod";
import { closing } from "./closing.ts";
import { carryCompletionSignal, completionSignal } from "./completion-signal.ts";

test("of two completions on one server, only the cancelled one sees an abort", async () => {
  const events = new EventEmitter();
  const aborted = {};
  const word = completable(z.string(), async (typed) => {
    events.emit(`${typed} began`);
    await once(events, "go on");
    aborted[typed] = completionSignal()?.aborted;
    return [typed];
  });
  const server = new McpServer({ name: "words", version: "1" });
  carryCompletionSignal(server);
  server.registerPrompt("say", { argsSchema: z.object({ word }) }, () => ({ messages: [] }));

  // The linked pair keeps one server for the whole connection, as stdio does.
  const [near, far] = InMemoryTransport.createLinkedPair();
  await server.connect(far);
  await using client = closing(new Client({ name: "test", version: "1" }));
  await client.connect(near);
  const ref = { type: "ref/prompt", name: "say" };
  const complete = (value, signal) =>
    client.complete({ ref, argument: { name: "word", value } }, { signal });

  const user = new AbortController();
  const began = Promise.all([once(events, "a began"), once(events, "ab began")]);
  const [first, second] = [complete("a", user.signal), complete("ab")];
  await began;
  user.abort("Typed on");
  await expect(first).rejects.toThrow("Typed on");
  await client.ping();
  events.emit("go on");

  expect((await second).completion.values).toEqual(["ab"]);
  expect(aborted).toEqual({ a: true, ab: false });
  expect(completionSignal()).toBeUndefined();
});
