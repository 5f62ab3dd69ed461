// Saves a live model's replies as they come, so that an interrupted recording can go on.
import { appendFileSync, existsSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readJsonLines } from "../system/json-file.ts";
import type { Model } from "../patterns/model.ts";
import type { LiveModel } from "./live.ts";
import { Exchange, requestKey } from "./recording.ts";

/** Every reply received so far, over all attempts. */
export const RECEIVED = "received.jsonl";

/** The manifest's `sampling` and `left_out`, as they stood at the last reply. */
export const SENT = "sent.json";

/** Asks `live` unless an earlier attempt has the reply, and lists what this run used. */
export function recordingModel(live: LiveModel, folder: string): Model {
  const received = new Map(
    readReceived(join(folder, RECEIVED)).map(({ request, reply }) => [requestKey(request), reply]),
  );
  const used = new Set<string>();

  return {
    name: live.name,
    async reply(request) {
      const key = requestKey(request);
      const kept = received.get(key);
      const started = Date.now();
      const reply = kept ?? (await live.reply(request));
      const line = `${JSON.stringify({ request, reply })}\n`;
      if (!kept) {
        writeFileSync(join(folder, SENT), JSON.stringify(live.sent()));
        appendFileSync(join(folder, RECEIVED), line);
      }
      received.set(key, reply);

      if (!used.has(key)) {
        used.add(key);
        appendFileSync(join(folder, "replies.jsonl"), line);
        const seconds = Math.round((Date.now() - started) / 1000);
        console.error(`reply ${used.size}: ${kept ? "kept from before" : `took ${seconds} s`}`);
      }
      return reply;
    },
  };
}

function readReceived(file: string): Exchange[] {
  if (!existsSync(file)) return [];
  // An interruption can leave half a line at the end.
  truncateSync(file, readFileSync(file).lastIndexOf("\n") + 1);
  return readJsonLines(file, Exchange);
}
