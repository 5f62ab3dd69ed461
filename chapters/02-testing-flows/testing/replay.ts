// The `replay` command's work, for a test that has a client of its own.
import type { Client } from "@modelcontextprotocol/client";
import { Replay } from "#lib/wire/replay/replay";
import type { LoggedCall } from "./logged-calls.ts";

/** Makes each call again, for real. Returns one line for each value that differs from the log's. */
export async function replay(
  client: Client,
  calls: LoggedCall[],
  idFields?: string[],
): Promise<string[]> {
  const again = new Replay(calls, { writes: true, idFields });
  if (calls.some(({ questions }) => questions.length > 0)) again.answerQuestionsOf(client);

  const lines: string[] = [];
  for await (const outcome of again.run(client, calls)) {
    const changes = "changes" in outcome ? outcome.changes : [outcome.skipped];
    lines.push(...changes.map((change) => `${outcome.label}: ${change}`));
  }
  return lines;
}
