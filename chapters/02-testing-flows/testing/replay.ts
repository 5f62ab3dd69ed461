// Replays a relay's log against a server, and says how its answers have changed.
import { type Client, ProtocolError } from "@modelcontextprotocol/client";
import { isObject } from "#lib/patterns/json";
import { redact } from "#lib/patterns/redact";
import { IdMap } from "./id-map.ts";
import { type Answer, Call, type LoggedCall } from "./logged-calls.ts";

/** Makes each call again, for real. Returns one line for each value that differs from the log's. */
export async function replay(
  client: Client,
  calls: LoggedCall[],
  idFields: string[],
): Promise<string[]> {
  const ids = new IdMap(idFields);
  const changes: string[] = [];
  for (const { label, call, answer } of calls) {
    const logged = essenceOf(answer);
    // The logged answer was redacted, so the new one must be too.
    const now = redact(essenceOf(await send(client, Call.parse(ids.apply(call)))));
    ids.learn(logged, now);
    changes.push(...differences(ids.apply(logged), now).map((change) => `${label}: ${change}`));
  }
  return changes;
}

async function send(client: Client, { method, params }: Call): Promise<Answer> {
  try {
    const pending = method === "tools/call" ? client.callTool(params) : client.readResource(params);
    return { result: await pending };
  } catch (error) {
    if (error instanceof ProtocolError) return { error: { code: error.code } };
    throw error;
  }
}

/** What a caller depends on. The rest, such as `_meta`, differs between revisions and releases. */
function essenceOf({ result = {}, error }: Answer): Record<string, unknown> {
  const { isError = false, structuredContent, content, contents } = result;
  return { error: error?.code, isError, result: structuredContent ?? content ?? contents };
}

function differences(was: unknown, now: unknown, path: string[] = []): string[] {
  if (isObject(was) && isObject(now)) {
    const keys = Object.keys({ ...was, ...now });
    return keys.flatMap((key) => differences(was[key], now[key], [...path, key]));
  }
  if (Array.isArray(was) && Array.isArray(now) && was.length === now.length) {
    return was.flatMap((item, at) => differences(item, now[at], [...path, String(at)]));
  }
  const [before, after] = [was, now].map((value) => JSON.stringify(value) ?? "absent");
  return before === after ? [] : [`${path.join(".")} was ${before}, is ${after}`];
}
