// Follows the processes that a server starts. Once the server has gone, nothing else links them.
import { familyOf, killAll } from "../system/process-table.ts";

export class Offspring {
  readonly #root: number;
  #known: number[] = [];

  /** `root` must lead a process group. */
  constructor(root: number) {
    this.#root = root;
  }

  /** Looks again, and returns the names of those that are running. */
  refresh(): string[] {
    const running = familyOf([this.#root, ...this.#known]).filter(({ pid }) => pid !== this.#root);
    this.#known = running.map(({ pid }) => pid);
    return running.map(({ name }) => name);
  }

  /** Kills those that the last look found. */
  kill(): void {
    killAll(this.#known.splice(0));
  }
}
