import { existsSync } from "node:fs";
import { basename } from "node:path";
import { sortedJson } from "../patterns/json.ts";
import { printable, shorten } from "../patterns/text.ts";
import { type Model, ModelError, type ModelRequest } from "../patterns/model.ts";
import { readExchanges, readManifest, requestKey } from "./recording.ts";

const SHOWN_LINES = 6;

/** Answers from a recording, and only to the exact requests that it holds. */
export function replayModel(folder: string): Model {
  const example = basename(folder);
  const again = `  npx mcp-workbook record ${example} --model-url URL --model NAME`;
  if (!existsSync(folder)) throw new ModelError(`${example} has no recording. Make one:\n${again}`);

  const exchanges = readExchanges(folder);
  const replies = new Map(exchanges.map(({ request, reply }) => [requestKey(request), reply]));
  return {
    name: `${readManifest(folder).model} (recorded)`,
    async reply(request) {
      const reply = replies.get(requestKey(request));
      if (reply) return reply;
      const recorded = exchanges.map((exchange) => exchange.request);
      throw new ModelError(
        [
          `The recording of ${example} has no reply to this request.`,
          "It differs from the nearest recorded request (- recorded, + now):",
          ...differences(nearest(recorded, request), request),
          "If the change is meant, record again:",
          again,
        ].join("\n"),
      );
    },
  };
}

function linesOf({ messages, ...settings }: ModelRequest): string[] {
  return [
    ...messages.flatMap(({ content, ...rest }, index) => [
      `message ${index + 1}: ${sortedJson(rest)}`,
      ...content.split("\n"),
    ]),
    `settings: ${sortedJson(settings)}`,
  ];
}

function missingFrom(other: ModelRequest, request: ModelRequest): string[] {
  const lines = new Set(linesOf(other));
  return linesOf(request).filter((line) => !lines.has(line));
}

function nearest(recorded: ModelRequest[], request: ModelRequest): ModelRequest {
  const distance = (other: ModelRequest): number =>
    missingFrom(other, request).length + missingFrom(request, other).length;
  return recorded.toSorted((a, b) => distance(a) - distance(b))[0] ?? { messages: [] };
}

function differences(before: ModelRequest, now: ModelRequest): string[] {
  const [removed, added] = [missingFrom(now, before), missingFrom(before, now)];
  if (removed.length + added.length === 0) return ["  the same lines, in another order or number"];
  const show = (sign: string, lines: string[], others: string[]): string[] =>
    lines
      .slice(0, SHOWN_LINES)
      .map((line, index) => `  ${sign} ${printable(fromDifference(line, others[index] ?? ""))}`);
  return [...show("-", removed, added), ...show("+", added, removed)];
}

/** A tool's definition is one long line, so start shortly before the place where it changed. */
function fromDifference(line: string, other: string): string {
  let same = 0;
  while (same < line.length && line[same] === other[same]) same++;
  const start = Math.max(0, same - 40);
  return (start > 0 ? "…" : "") + shorten(line.slice(start), 120);
}
