// Keeps the end of a server's stderr, where the cause of its failure usually is.
import { keyLineHider } from "./secrets.ts";

const KEPT_BYTES = 65_536;
const QUOTED_LINES = 8;

export class StderrTail {
  #kept = Buffer.alloc(0);

  push(chunk: Buffer): void {
    this.#kept = Buffer.concat([this.#kept, chunk]).subarray(-KEPT_BYTES);
  }

  /** Its last lines, without stack frames. */
  evidence(): string[] {
    const lines = this.#kept.toString().split(/\r?\n/).map(keyLineHider());
    // The first line may be cut, and half a secret would not be redacted.
    if (this.#kept.length === KEPT_BYTES) lines.shift();
    return lines
      .filter((line) => /\w/.test(line) && !/^\s+at |^Node\.js v/.test(line))
      .slice(-QUOTED_LINES)
      .map((line) => `stderr: ${line}`);
  }
}
