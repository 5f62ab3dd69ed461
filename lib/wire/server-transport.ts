// A stdio transport for a server that may be broken. Unlike the SDK's, it can say how the server
// ended, and it leaves none of the server's processes behind.
import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type JSONRPCMessage,
  parseJSONRPCMessage,
  serializeMessage,
  type Transport,
} from "@modelcontextprotocol/client";
import { getDefaultEnvironment } from "@modelcontextprotocol/client/stdio";
import { MAX_NESTING, nestsTooDeeply } from "../patterns/json.ts";
import { killTree, spawnTree } from "../system/process-tree.ts";
import { splitLines } from "./lines.ts";
import type { StdioTarget } from "./target.ts";

/** The SDK's clients have the same limit. */
export const MAX_MESSAGE_MIB = 10;
const KEPT_STDERR = 65_536;

export class ServerTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: () => void;
  /** Why the connection ended, such as "ended with exit code 1", unless the client closed it. */
  ending?: string;
  /** The last of what the server wrote to stderr. The SDK knows stdio by this name and `pid`. */
  stderr = "";
  pid?: number;
  /** The first line on stdout that was no message. */
  strayLine?: string;

  readonly #target: StdioTarget;
  #server?: ChildProcess;

  constructor(target: StdioTarget) {
    this.#target = target;
  }

  async start(): Promise<void> {
    const { command, args, env } = this.#target;
    const server = spawnTree(command, args, { env: { ...getDefaultEnvironment(), ...env } });
    await once(server, "spawn");
    this.#server = server;
    this.pid = server.pid;

    const lines = splitLines(MAX_MESSAGE_MIB * 2 ** 20, (line) => this.#receive(line));
    server.stdout?.on("data", (chunk: Buffer) => lines.push(chunk));
    server.stderr?.setEncoding("utf8").on("data", (text: string) => {
      this.stderr = (this.stderr + text).slice(-KEPT_STDERR);
    });
    // A write fails when the server has gone, and "close" says that better.
    server.stdin?.on("error", () => {});
    const ended = (): void => {
      this.#end(`ended with ${server.signalCode ?? `exit code ${server.exitCode}`}`);
    };
    // "close" never comes while a child of the server holds its output open.
    server.on("close", ended).on("exit", () => setTimeout(ended, 1_000).unref());
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#server?.stdin?.write(serializeMessage(message));
  }

  /** Ends the server's input, and gives it two seconds to exit by itself. */
  async close(): Promise<void> {
    const server = this.#server;
    if (!server) return;
    this.#server = undefined;
    server.stdin?.end();
    if (server.exitCode === null && server.signalCode === null) {
      await Promise.race([once(server, "exit"), sleep(2_000, undefined, { ref: false })]);
    }
    this.#release(server);
  }

  #receive(line: string | undefined): void {
    if (line === undefined) return this.#end(`sent a line over ${MAX_MESSAGE_MIB} MiB`);
    let message: JSONRPCMessage;
    try {
      message = parseJSONRPCMessage(JSON.parse(line));
    } catch {
      this.strayLine ||= line;
      return;
    }
    if (nestsTooDeeply(line)) this.#end(`sent JSON nested deeper than ${MAX_NESTING} levels`);
    else this.onmessage?.(message);
  }

  #end(ending: string): void {
    const server = this.#server;
    if (!server) return;
    this.#server = undefined;
    this.ending = ending;
    this.#release(server);
  }

  #release(server: ChildProcess): void {
    killTree(server);
    for (const stream of server.stdio) stream?.destroy();
    this.onclose?.();
  }
}
