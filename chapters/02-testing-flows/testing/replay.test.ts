import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { connectStdio } from "#lib/connect-stdio";
import { tsCommand } from "#lib/launch";
import { connectTestClient } from "#lib/patterns/test-client";
import { scratchFolder } from "#lib/scratch";
import { throughRelay } from "#lib/wire/through-relay";
import { buildServer } from "../servers/cart-server.ts";
import { newStore } from "../servers/store.ts";
import { step } from "./client.ts";
import { IdMap } from "./id-map.ts";
import { loggedCalls } from "./logged-calls.ts";
import { replay } from "./replay.ts";

const ID_FIELDS = ["cart_id", "order_id", "note_id"];
const LOG = readFileSync(new URL("../logs/gift-order.jsonl", import.meta.url), "utf8");

async function callsIn(text) {
  await using scratch = await scratchFolder();
  writeFileSync(join(scratch.path, "log.jsonl"), text);
  return loggedCalls(join(scratch.path, "log.jsonl"));
}

async function changesFor(calls, factory = buildServer, idFields = ID_FIELDS) {
  const store = newStore();
  await using client = await connectTestClient(() => factory(store));
  return await replay(client, calls, idFields);
}

test("a 2025 client's log, with its errors, replays at 2026-07-28", async () => {
  await using scratch = await scratchFolder();
  const log = join(scratch.path, "log.jsonl");
  const server = tsCommand(new URL("../servers/stdio.ts", import.meta.url));
  await using client = await connectStdio(throughRelay(log, server), {
    versionNegotiation: { mode: "legacy" },
  });
  expect(client.getNegotiatedProtocolVersion()).toBe("2025-11-25");

  for (const sku of ["gift-box", "gift-tag", "yacht"]) {
    const { cart_id } = await step(client, "create_cart");
    await client.callTool({ name: "add_item", arguments: { cart_id, sku } });
  }
  await expect(client.callTool({ name: "check_out" })).rejects.toThrow();
  await client.close();

  const calls = loggedCalls(log);
  expect(calls).toHaveLength(7);
  expect(await changesFor(calls)).toEqual([]);
});

test("a log with a byte-order mark, CRLF and blank lines reads the same", async () => {
  expect(await callsIn(`\uFEFF${LOG.replaceAll("\n", "\r\n\r\n")}`)).toEqual(await callsIn(LOG));
});

describe("a change is reported", () => {
  test("when ids are not mapped", async () => {
    const changes = await changesFor(await callsIn(LOG), buildServer, []);
    expect(changes).toContain("call 3, add_item: isError was false, is true");
  });

  test("when a result has lost a field", async () => {
    const calls = await callsIn(LOG.replace('"status":"confirmed"', '$&,"paid":true'));
    expect(await changesFor(calls)).toEqual(["call 5, checkout: result.paid was true, is absent"]);
  });

  test("when a resource is gone", async () => {
    const forgetful = (store) => buildServer({ ...store, notes: new Map() });
    expect(await changesFor(await callsIn(LOG), forgetful)).toContain(
      "call 7, resources/read: error was absent, is -32602",
    );
  });
});

test("an id is mapped once, to an id that no other has, and only as a whole word", () => {
  const ids = new IdMap(["id"]);
  ids.learn([{ id: "a-1" }, { id: "a-2" }], [{ id: "a-2" }, { id: "a-1" }]);
  ids.learn({ id: "a-1" }, { id: "changed" });
  ids.learn({ id: "a-3" }, { id: "a-2" });
  ids.learn({ total: "a-4" }, { total: "other" });
  expect(ids.apply(["a-1", "note://a-2", "a-3", "a-4", "a-10"])).toEqual([
    "a-2",
    "note://a-1",
    "a-3",
    "a-4",
    "a-10",
  ]);
});

const lines = LOG.trimEnd().split("\n");
const omitted = { ...JSON.parse(lines[1]), event: "omitted", bytes: 1e8, why: "too long" };

test.each([
  ["holds no calls", ""],
  ["holds no calls", lines.slice(0, 3).join("\n")],
  ["was cut off", LOG.slice(0, -20)],
  ["left a message out", LOG + JSON.stringify(omitted)],
  ["never answered", lines.slice(0, -2).join("\n")],
  ["params are malformed", LOG.replace('"params":{"name":"checkout"', '"params":{"name":5')],
  ["not a final one", LOG.replaceAll('"complete"', '"input_required"')],
  ["arguments were redacted", LOG.replace("in green", "[redacted]")],
])("a log is refused: %s", async (why, text) => {
  await expect(callsIn(text)).rejects.toThrow(why);
});
