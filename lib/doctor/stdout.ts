// Reads a server's raw stdout: passes on its messages, and notes all that should not be there.
import { MAX_NESTING, nestsTooDeeply } from "../patterns/json.ts";
import { splitLines } from "../wire/lines.ts";
import type { JsonRpcMessage } from "../wire/json-rpc.ts";
import { MAX_MESSAGE_BYTES, parseMessage } from "./channel.ts";
import { failure, type Finding } from "./report.ts";

const MAX_LINES = 10_000;
const MAX_TOTAL_BYTES = 64 * 2 ** 20;
const MAX_QUOTES = 3;

const FAULTS = {
  stray: [
    "It writes lines to stdout that are not JSON-RPC.",
    "Log to stderr, and silence banners (npm run, dotenv). Keep each message on one line.",
  ],
  joined: [
    "It writes text with no newline, so clients lose the next message.",
    "Write that text to stderr. Look for process.stdout.write, or a progress bar.",
  ],
  unfinished: [
    "Its last line on stdout has no newline.",
    "End each message with a newline and flush it. Write all else to stderr.",
  ],
  unasked: [
    "It answers a request that was not made.",
    "Answer each request once, with its id unchanged. Never answer a notification.",
  ],
  request: [
    "It sends requests of its own, which 2026-07-28 forbids.",
    "Ask for input by returning an input_required result.",
  ],
  long: ["It writes a line of over 10 MiB.", "Send less at once: page long lists."],
  deep: [`It nests JSON over ${MAX_NESTING} levels deep.`, "Flatten it, with $ref in a schema."],
  flood: ["It floods stdout.", "Find the loop that writes. Only answers belong there."],
} as const;

export class StdoutReader {
  readonly #quotes = new Map<keyof typeof FAULTS, string[]>();
  readonly #lines = splitLines(MAX_MESSAGE_BYTES, (text, bytes) => this.#read(text, bytes));
  readonly #onMessage: (message: JsonRpcMessage, line: string) => void;
  #lineCount = 0;
  #byteCount = 0;
  #ended = false;

  constructor(onMessage: (message: JsonRpcMessage, line: string) => void) {
    this.#onMessage = onMessage;
  }

  /** Whether there is any point in reading on. */
  get overrun(): boolean {
    return this.#quotes.has("flood") || this.#quotes.has("long");
  }

  push(chunk: Buffer): void {
    if (this.overrun || this.#ended) return;
    this.#byteCount += chunk.length;
    this.#lines.push(chunk);
    if (this.#lineCount > MAX_LINES) this.note("flood", `over ${MAX_LINES} lines`);
    else if (this.#byteCount > MAX_TOTAL_BYTES) this.note("flood", "over 64 MiB");
  }

  note(fault: keyof typeof FAULTS, line: string): void {
    const quotes = this.#quotes.get(fault) ?? [];
    const quote = line.trim() === "" ? "(a blank line)" : line;
    if (quotes.length < MAX_QUOTES && !quotes.includes(quote)) quotes.push(quote);
    this.#quotes.set(fault, quotes);
  }

  /** Stops reading, and reports. */
  end(): Finding[] {
    this.#ended = true;
    if (!this.overrun) this.#lines.end();
    return [...this.#quotes].map(([fault, quotes]) => {
      const [message, fix] = FAULTS[fault];
      return failure("stdout", message, quotes, fix);
    });
  }

  #read(text: string | undefined, bytes: number): void {
    if (++this.#lineCount > MAX_LINES) return;
    if (text === undefined) return this.note("long", `${bytes} bytes`);
    if (this.#ended) return this.note("unfinished", text);

    const message = parseMessage(text);
    if (message) return this.#onMessage(message, text);
    if (nestsTooDeeply(text)) return this.note("deep", text);

    // A client would lose a message that follows stray text. Rescuing it lets the checks go on.
    const start = text.search(/\{\s*"(jsonrpc|id|result|error|method)"/);
    const rescued = start > 0 ? parseMessage(text.slice(start)) : undefined;
    if (!rescued) return this.note("stray", text);
    this.note("joined", `before a message: ${text.slice(0, start)}`);
    this.#onMessage(rescued, text);
  }
}
