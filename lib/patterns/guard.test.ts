import { afterAll, expect, test, vi } from "vitest";
import { z } from "zod";
import { auditLog } from "../host/audit.ts";
import { type Guard, guarded } from "./guard.ts";
import { sendOnly } from "./outbound.ts";
import { approvedTools } from "./pins.ts";
import { testDesk } from "../host/testing/desk.ts";
import type { AskUser } from "./ask-user.ts";

const desk = await testDesk();
afterAll(() => desk[Symbol.asyncDispose]());

const track = desk.tool("carrier__track_parcel");
const pay = {
  tool: desk.tool("shop__issue_refund"),
  arguments: { order_id: "O-1873", amount: "1.00", reason: "Broken" },
};
const allow: Guard = () => ({ allowed: true, reason: "fine" });
const refuse: Guard = () => ({ allowed: false, reason: "no" });
const fail = () => {
  throw new Error("broken");
};

test("a refusal, a guard that throws and an audit that throws each send nothing", async () => {
  const before = desk.api.records.refunds.length;
  expect(await guarded([allow, refuse, fail])(pay)).toEqual({
    text: "Refused: no.",
    isError: true,
  });
  await expect(guarded([fail])(pay)).rejects.toThrow("broken");
  await expect(guarded([allow], fail)(pay)).rejects.toThrow("broken");
  expect(desk.api.records.refunds).toHaveLength(before);
  await guarded([allow, allow])(pay);
  expect(desk.api.records.refunds).toHaveLength(before + 1);
});

test("an audit line is one line of ASCII, with the arguments and without secrets", async () => {
  const lines: string[] = [];
  const write = (line: string) => lines.push(line);
  const audit = auditLog({ ticket: "T", user: "u", write, secrets: ["open-sesame"] });
  const note = "a\nb\u2028\u009b\u{e0041}";
  await guarded([refuse], audit)({ tool: track, arguments: { note, x: "is open-sesame" } });
  await guarded([allow], audit)({ tool: track, arguments: { tracking_number: "PX61607349" } });

  for (const line of lines) expect(line).toMatch(/^[ -~]+\n$/);
  expect(lines.map((line): unknown => JSON.parse(line))).toMatchObject([
    { call: 1, event: "refused", arguments: { note, x: "is [redacted]" } },
    { call: 2, event: "allowed", tool: track.name },
    { call: 2, event: "succeeded" },
  ]);
});

test("an untrusted server gets only the listed shape, and an unlisted tool nothing", async () => {
  const guard = sendOnly({ [track.name]: z.strictObject({ n: z.string().regex(/^\d$/) }) });
  const allowed = async (tool: typeof track, args: Record<string, unknown>) =>
    (await guard({ tool, arguments: args })).allowed;
  expect(await allowed(track, { n: "1" })).toBe(true);
  expect(await allowed(track, { n: "1 and more" })).toBe(false);
  expect(await allowed(track, { n: "1", more: "x" })).toBe(false);
  expect(await allowed({ ...track, name: "carrier__other" }, {})).toBe(false);
  expect(await allowed(pay.tool, pay.arguments)).toBe(true);
});

test.each([
  { description: "Something else" },
  { annotations: { readOnlyHint: false } },
  { inputSchema: { type: "object" as const, description: "Hidden here" } },
])("a pinned tool is withheld after the change %j, until the user agrees", async (change) => {
  const pins = new Map<string, string>();
  const changed = { ...track, definition: { ...track.definition, ...change } };
  await approvedTools([track], pins, async () => true);

  const no = vi.fn<AskUser>(async () => false);
  expect(await approvedTools([changed], pins, no)).toHaveLength(0);
  expect(await approvedTools([track], pins, no)).toHaveLength(1);
  expect(no.mock.calls).toEqual([[expect.stringContaining("has changed")]]);
  expect(await approvedTools([changed], pins, async () => true)).toHaveLength(1);
});

test("a definition too long to read is not offered, and hidden characters are shown", async () => {
  const ask = vi.fn<AskUser>(async () => true);
  const described = (description: string) => [
    { ...track, definition: { ...track.definition, description } },
  ];
  expect(await approvedTools(described("x".repeat(9_000)), new Map(), ask)).toHaveLength(0);
  await approvedTools(described("a\u{e0041}"), new Map(), ask);
  expect(ask.mock.calls).toEqual([[expect.stringContaining('"a\\u{e0041}"')]]);
});
