// Opens a conversation in each of the two ways that clients do, and judges the pair of outcomes.
import { specTypeSchemas } from "@modelcontextprotocol/client";
import { z } from "zod";
import { isObject } from "#lib/patterns/json";
import { type Answer, type Channel, describeMiss, type Fields } from "./channel.ts";
import { checkLists, mismatches, type Session } from "./lists.ts";
import { cutShort, overLength } from "./long-text.ts";
import { failure, type Finding, ok, warning } from "./report.ts";
import type { ListedTool } from "./tools/listed-tool.ts";

export const CURRENT = "2026-07-28";
const HANDSHAKE_REVISIONS = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];

const clientInfo = { name: "mcp-workbook-doctor", version: "1.0.0" };
const _meta = {
  "io.modelcontextprotocol/protocolVersion": CURRENT,
  "io.modelcontextprotocol/clientInfo": clientInfo,
  "io.modelcontextprotocol/clientCapabilities": {},
};

const CacheableResult = z.object({
  resultType: z.literal("complete"),
  ttlMs: z.int().min(0),
  cacheScope: z.enum(["private", "public"]),
});
const ObjectOutputsOnly = z.object({
  tools: z
    .array(z.object({ outputSchema: z.object({ type: z.literal("object") }).optional() }))
    .optional(),
});

/** One way to open a conversation. */
export interface FirstRequest {
  method: string;
  params: Fields;
  types: Parameters<typeof mismatches>[1][];
  /** What a client sends next, before it asks anything. */
  notification?: string;
  /** The session that a well-formed result opens, or why it opens none. */
  open(channel: Channel, result: Fields): Omit<Session, "capabilities"> | string;
}

export const DISCOVER: FirstRequest = {
  method: "server/discover",
  params: { _meta },
  types: [specTypeSchemas.DiscoverResult, CacheableResult],
  open(channel, { supportedVersions }) {
    if (!Array.isArray(supportedVersions) || !supportedVersions.includes(CURRENT)) {
      return `supportedVersions is ${JSON.stringify(supportedVersions)}`;
    }
    return {
      revision: CURRENT,
      listRules: CacheableResult,
      ask: (method, params) => channel.request(method, { ...params, _meta }),
    };
  },
};

export const INITIALIZE: FirstRequest = {
  method: "initialize",
  params: { protocolVersion: HANDSHAKE_REVISIONS[0], capabilities: {}, clientInfo },
  types: [specTypeSchemas.InitializeResult],
  notification: "notifications/initialized",
  open(channel, { protocolVersion }) {
    const revision = HANDSHAKE_REVISIONS.find((known) => known === protocolVersion);
    if (!revision) return `protocolVersion is ${JSON.stringify(protocolVersion)}`;
    return {
      revision,
      listRules: ObjectOutputsOnly,
      ask: (method, params) => channel.request(method, params),
    };
  },
};

/** How one way of opening a conversation went. */
export interface Attempt {
  answer: Answer;
  revision?: string;
  tools?: ListedTool[];
  /** Why there is no revision. */
  evidence: string[];
  findings: Finding[];
}

/** Opens a conversation, and checks the lists if that works. No tool is ever called. */
export async function attempt(channel: Channel, first: FirstRequest): Promise<Attempt> {
  const { method, params, types, notification } = first;
  const answer = await channel.request(method, params);
  if (answer.kind !== "result") {
    return { answer, evidence: describeMiss(method, answer), findings: [] };
  }
  const wrong = await mismatches(answer.result, ...types);
  if (wrong.length > 0) {
    const message = `Its result for ${method} does not match the specification's type.`;
    const fix = "Correct these fields, or answer error -32601 to a method that the server lacks.";
    const findings = [failure("revisions", message, wrong, fix)];
    return { answer, evidence: [`${method}: a malformed result`], findings };
  }
  const session = first.open(channel, answer.result);
  if (typeof session === "string") {
    return { answer, evidence: [`${method}: ${session}`], findings: [] };
  }
  const { capabilities, instructions } = answer.result;
  const notified = notification ? await channel.notify(notification) : [];
  const lists = await checkLists({
    ...session,
    capabilities: isObject(capabilities) ? capabilities : {},
  });
  const tooLong = overLength("instructions", instructions);
  const findings = [...notified, ...lists.findings];
  if (tooLong.length > 0) findings.push(cutShort("a server's instructions", tooLong));
  return { answer, revision: session.revision, tools: lists.tools, evidence: [], findings };
}

/** The failure of a server that answered neither first request. */
export function judgeSilence(current: Attempt, older: Attempt): Finding | undefined {
  const [first, second] = [current.answer, older.answer];
  if (first.kind !== "none" || second.kind !== "none") return undefined;
  const evidence =
    first.why === second.why
      ? describeMiss(`${DISCOVER.method} and ${INITIALIZE.method}`, second)
      : [...current.evidence, ...older.evidence];
  return failure("start", second.verdict ?? "It never answered.", evidence, second.fix);
}

export function judgeRevisions(current: Attempt, older: Attempt): Finding {
  if (current.revision && older.revision) {
    return ok("revisions", `It speaks ${current.revision} and ${older.revision}.`);
  }
  if (current.revision) {
    const fix = "Answer initialize too, or hosts on a 2025 revision cannot connect.";
    return warning("revisions", `It speaks only ${current.revision}.`, older.evidence, fix);
  }
  if (older.revision) {
    const fix =
      current.answer.kind === "none"
        ? "Answer an unknown method with error -32601. If the first start was just slow, run again."
        : `Use an SDK release that has ${CURRENT}, and turn that revision on.`;
    return warning("revisions", `It speaks only ${older.revision}.`, current.evidence, fix);
  }
  const evidence = [...current.evidence, ...older.evidence];
  const fix = `Answer server/discover with ${CURRENT}, or initialize with a 2025 revision.`;
  return failure("revisions", "It speaks no revision that doctor knows.", evidence, fix);
}
