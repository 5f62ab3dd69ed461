// One run of a stdio server, launched as a host would launch it.
import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { getDefaultEnvironment } from "@modelcontextprotocol/client/stdio";
import type { Launch } from "../launch.ts";
import { killTree, spawnTree } from "../system/process-tree.ts";
import { type Answer, answerIn, type Channel, type Fields, type Silence } from "./channel.ts";
import type { JsonRpcMessage } from "../wire/json-rpc.ts";
import { Offspring } from "./offspring.ts";
import { failure, type Finding, ok, warning } from "./report.ts";
import { StderrTail } from "./stderr.ts";
import { StdoutReader } from "./stdout.ts";

const SIGTERM_SECONDS = 2;

const SILENCES = {
  late: {
    seen: "it answered once its input had ended",
    fix: "Read a line at a time, and flush each answer. If it is only slow, pass --timeout.",
  },
  reads: {
    seen: "it exited when its input ended, so it was reading",
    fix: "It may wait for a Content-Length header, as a language server does. Read one message a line.",
  },
  deaf: {
    seen: "it went on when its input ended, so it may not be reading",
    fix: "If it is an HTTP server, use --url, or its flag for stdio. If it starts slowly, pass --timeout.",
  },
};

export interface StdioTarget extends Launch {
  cwd?: string;
  /** What the host passes on from its own environment. The few that the SDK passes are added. */
  inherited?: Record<string, string>;
}

export class ServerProcess implements Channel {
  readonly #child: ChildProcess;
  readonly #seconds: number;
  readonly #offspring: Offspring;
  readonly #stdout = new StdoutReader((message, line) => this.#receive(message, line));
  readonly #exited: Promise<void>;
  readonly #killOffspring = (): void => this.#offspring.kill();
  readonly #stderr = new StderrTail();
  #lastId = 0;
  #stateless = false;
  /** Settles the open request. */
  #settle?: (answer: Answer) => void;
  /** The answer to every request, once the server can give none. */
  #gone?: Silence;
  #stopped?: Promise<Finding[]>;
  #timedOut = false;
  #answeredLate = false;

  /** Throws if the system cannot start the command. */
  static async start(target: StdioTarget, seconds: number): Promise<ServerProcess> {
    const env = { ...getDefaultEnvironment(), ...target.inherited, ...target.env };
    const child = spawnTree(target.command, target.args, { env, cwd: target.cwd, stdio: "pipe" });
    await once(child, "spawn");
    if (child.pid === undefined) throw new Error("The process has no id.");
    return new ServerProcess(child, child.pid, seconds);
  }

  private constructor(child: ChildProcess, pid: number, seconds: number) {
    this.#child = child;
    this.#seconds = seconds;
    this.#offspring = new Offspring(pid);
    process.on("exit", this.#killOffspring);

    // A broken pipe means that the server has gone, which is reported below.
    child.stdin?.on("error", () => {});
    child.stdout?.on("data", (chunk: Buffer) => {
      this.#stdout.push(chunk);
      if (!this.#stdout.overrun) return;
      child.stdout?.pause();
      this.#giveUp("doctor stopped reading", "Correct its stdout first.");
    });
    child.stderr?.on("data", (chunk: Buffer) => this.#stderr.push(chunk));
    this.#exited = new Promise<void>((resolve) => {
      // A child of the server can hold the pipes open, so "close" may never come.
      child.on("exit", () => setTimeout(resolve, 500).unref());
      child.on("close", () => resolve()).on("error", () => resolve());
    }).then(() => {
      const fix =
        child.exitCode === 0
          ? "Make it serve on stdio until its input ends. In a container, pass docker run -i."
          : "Read its stderr. A host may pass few variables, and start it in another folder.";
      this.#giveUp(`the server ended with ${this.#ending()}`, fix);
    });
  }

  /** Whether the server is running, and has answered all that it was asked. */
  get responsive(): boolean {
    return this.#gone === undefined;
  }

  /** The faults on stdout so far. */
  get stdoutFaults(): Finding[] {
    return this.#stdout.faults();
  }

  async request(method: string, params: Fields): Promise<Answer> {
    if (this.#gone) return this.#gone;
    // Only revision 2026-07-28 puts _meta on its requests. The probe may still meet an old server.
    this.#stateless = this.#lastId > 0 && "_meta" in params;
    const timer = setTimeout(() => {
      this.#timedOut = true;
      const fix = "Answer first, and do slow work later. If it needs longer, pass --timeout.";
      this.#giveUp(`no answer within ${this.#seconds} s`, fix);
    }, this.#seconds * 1000);
    const answer = await new Promise<Answer>((resolve) => {
      this.#settle = resolve;
      this.#send({ id: ++this.#lastId, method, params });
    });
    clearTimeout(timer);
    if (this.#lastId === 1) this.#offspring.refresh();
    return answer;
  }

  async notify(method: string): Promise<Finding[]> {
    this.#stdout.notified = true;
    this.#send({ method });
    return [];
  }

  /** What a silent server does when its input ends tells whether it was reading at all. */
  async explain(silence: Silence): Promise<Silence> {
    if (!this.#timedOut) return silence;
    this.#offspring.refresh();
    this.#child.stdin?.end();
    const exited = await this.#exitsWithin(SIGTERM_SECONDS);
    const { seen, fix } = SILENCES[this.#answeredLate ? "late" : exited ? "reads" : "deaf"];
    return { ...silence, evidence: [...silence.evidence, seen], fix };
  }

  /** Closes the server's input, as a host does when it quits, and reports what follows. */
  async checkShutdown(seconds: number): Promise<Finding> {
    this.#offspring.refresh();
    this.#child.stdin?.end();

    if (!(await this.#exitsWithin(seconds))) {
      this.#offspring.refresh();
      this.#child.kill("SIGTERM");
      const stopped = await this.#exitsWithin(SIGTERM_SECONDS);
      const evidence = [
        `still running ${seconds} s after stdin closed`,
        stopped ? "SIGTERM stopped it" : "it ignored SIGTERM too",
      ];
      const fix = "When stdin ends, clear timers and close connections, or exit.";
      return failure("shutdown", "It does not exit when its input ends.", evidence, fix);
    }

    const deadline = performance.now() + seconds * 1000;
    let left = this.#offspring.refresh();
    while (left.length > 0 && performance.now() < deadline) {
      await sleep(100);
      left = this.#offspring.refresh();
    }
    if (left.length > 0) {
      const evidence = [`still running ${seconds} s after it: ${left.join(", ")}`];
      const fix = "Stop the server's children before it exits.";
      return failure("shutdown", "It leaves processes behind.", evidence, fix);
    }
    if (this.#child.exitCode === 0) return ok("shutdown", "It exits when its input ends.");
    const message = `It ends with ${this.#ending()} when its input ends.`;
    return warning("shutdown", message, this.#stderr.evidence(), "Treat that as a normal exit.");
  }

  /** Kills whatever is left, and returns the faults that were seen on stdout. */
  stop(): Promise<Finding[]> {
    // Only once: by a second time, the process's id could be another's.
    return (this.#stopped ??= this.#stop());
  }

  async #stop(): Promise<Finding[]> {
    this.#offspring.refresh();
    killTree(this.#child);
    this.#killOffspring();
    process.off("exit", this.#killOffspring);
    await this.#exitsWithin(SIGTERM_SECONDS);
    for (const pipe of this.#child.stdio) pipe?.destroy();
    this.#child.unref();
    return this.#stdout.end();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.stop();
  }

  #send(fields: Fields): void {
    this.#child.stdin?.write(`${JSON.stringify({ jsonrpc: "2.0", ...fields })}\n`);
  }

  #receive(message: JsonRpcMessage, line: string): void {
    if ("method" in message) {
      const { id, method } = message;
      if (id === undefined) return;
      if (this.#stateless) return this.#stdout.note("request", line);
      // A 2025 server may ask things, and wait for the answer.
      const error = { code: -32601, message: "Method not found" };
      return this.#send(method === "ping" ? { id, result: {} } : { id, error });
    }
    const answer = answerIn(message, this.#lastId);
    if (!this.responsive) {
      if (answer) this.#answeredLate = true;
      return;
    }
    if (!answer || !this.#settle) return this.#stdout.note("unasked", line);
    this.#stdout.notified = false;
    this.#settle(answer);
    this.#settle = undefined;
  }

  #giveUp(why: string, fix: string): void {
    this.#gone ??= { kind: "none", why, evidence: this.#stderr.evidence(), fix };
    this.#settle?.(this.#gone);
  }

  #exitsWithin(seconds: number): Promise<boolean> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => {
        // It may have exited, with its pipes still being drained.
        resolve(this.#child.exitCode !== null || this.#child.signalCode !== null);
      }, seconds * 1000);
      void this.#exited.then(() => {
        clearTimeout(timer);
        resolve(true);
      });
    });
  }

  #ending(): string {
    return this.#child.signalCode ?? `exit code ${this.#child.exitCode}`;
  }
}
