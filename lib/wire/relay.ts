// Sits between a client and a stdio server. The bytes pass untouched; a redacted copy is logged.
import { constants } from "node:os";
import type { Readable, Writable } from "node:stream";
import spawn from "cross-spawn";
import { isObject, MAX_NESTING, nestingOf, tryParseJson } from "../patterns/json.ts";
import { printable } from "../patterns/text.ts";
import { splitLines } from "./lines.ts";
import { openLog } from "./log-writer.ts";
import type { LogEvent, Side } from "./log.ts";
import { secretsIn } from "../patterns/known-secrets.ts";
import { redact, redactCommand, redactText } from "../patterns/redact.ts";

const MAX_LINE_BYTES = 2 ** 20;

const FORWARDED_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Runs a server on this process's stdin and stdout, then ends this process as the server ended. */
export function relay(logFile: string, command: string, args: string[]): void {
  const secrets = secretsIn(process.env);
  const log = openLog(logFile);
  log({ event: "start", command: redactCommand([command, ...args], secrets) });

  const server = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"] });
  const { stdin, stdout } = server;
  if (!stdin || !stdout) throw new Error("Expected pipes to the server.");

  const forward = (from: Side, source: Readable, sink: Writable): (() => void) => {
    const lines = splitLines(MAX_LINE_BYTES, (text, bytes) => {
      log(describeLine(from, text, bytes, secrets));
    });
    // pipe() pauses the source while the sink is full. If the sink breaks, the source must too.
    source.pipe(sink, { end: from === "client" });
    sink.on("error", () => source.destroy());
    source.on("data", (chunk: Buffer) => lines.push(chunk));
    return () => lines.end();
  };
  const flushes = [
    forward("client", process.stdin, stdin),
    forward("server", stdout, process.stdout),
  ];
  for (const signal of FORWARDED_SIGNALS) process.on(signal, () => server.kill(signal));

  const finish = (code: number | null, signal: NodeJS.Signals | null): void => {
    server.removeAllListeners("close");
    for (const flush of flushes) flush();
    log({ event: "exit", code, signal });
    process.stdout.write("", () => exitAs(code, signal));
  };
  server.on("error", (error) => {
    console.error(printable(`relay: cannot start ${command}: ${error.message}`));
    finish(127, null);
  });
  server.on("close", finish);
  // A child of the server can hold its stdout open. With the server gone, a signal is for us.
  server.on("exit", (code, signal) => {
    for (const name of FORWARDED_SIGNALS) process.on(name, () => exitAs(code, signal));
  });
}

function describeLine(
  from: Side,
  text: string | undefined,
  bytes: number,
  secrets: string[],
): LogEvent {
  if (text === undefined) return { event: "omitted", from, bytes, why: "over 1 MiB" };
  // The log's entry adds a level, and must itself be readable.
  if (nestingOf(text).deepest >= MAX_NESTING) {
    return { event: "omitted", from, bytes, why: `nested deeper than ${MAX_NESTING - 1} levels` };
  }
  const message = tryParseJson(text);
  return isObject(message) || Array.isArray(message)
    ? { event: "message", from, message: redact(message, secrets) }
    : { event: "text", from, text: redactText(text, secrets) };
}

function exitAs(code: number | null, signal: NodeJS.Signals | null): void {
  if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
  // Node ignores a few signals, such as SIGPIPE. For those, use the shell's convention.
  process.exit(signal ? 128 + constants.signals[signal] : (code ?? 1));
}
