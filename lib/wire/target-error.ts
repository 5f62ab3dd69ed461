// Says why a server could not be used, in words that fit a server in any language.
import { ProtocolError, SdkError, SdkErrorCode, SdkHttpError } from "@modelcontextprotocol/client";
import { redactText } from "../patterns/redact.ts";
import { messageOf, printableLines, shorten } from "../patterns/text.ts";
import { UsageError } from "../system/usage-error.ts";
import { secretsOf, type Target } from "./target.ts";

/** The server failed. The message is for the user: it is safe to print, and holds no secret. */
export class TargetError extends UsageError {
  /** The HTTP status, if one was the cause. */
  status?: number;
}

/** What the transport saw of the server. */
interface Seen {
  ending?: string;
  stderr?: string;
  strayLine?: string;
}

const STATUS_ADVICE: Record<number, string> = {
  401: 'It wants a credential that it accepts, such as --header "Authorization: Bearer …".',
  403: "It refuses this credential, or this Host.",
  404: "Check the URL's path, which often ends in /mcp.",
  405: "This is no Streamable HTTP endpoint. The URL of one often ends in /mcp, not /sse.",
};

const START_FAILURES: Record<string, string> = {
  ENOENT: "there is no such program (ENOENT). Give its full path",
  EACCES: "it is not a program that you may run (EACCES)",
};

export function explainFailure(error: unknown, target: Target, seen: Seen): TargetError {
  const hide = (text = ""): string => redactText(text, secretsOf(target)).trim();

  const lines = [shorten(hide(describe(error, target, seen)), 1_000)];
  if (!(error instanceof ProtocolError)) {
    const stray = hide(seen.strayLine);
    if (stray) lines.push(`It wrote this to stdout, which is no message: ${shorten(stray, 200)}`);
    lines.push(...endOfStderr(target, seen));
  }
  const status = error instanceof SdkHttpError ? error.status : undefined;
  return Object.assign(new TargetError(printableLines(lines.join("\n"))), { status });
}

/** The last lines of a stdio server's log, under a heading and without its secrets. */
export function endOfStderr(target: Target, seen: Seen): string[] {
  const stderr = redactText(seen.stderr ?? "", secretsOf(target)).trim();
  const lines = stderr.split(/\r?\n/).slice(-15);
  return stderr
    ? ["The end of its stderr:", ...lines.map((line) => `  ${shorten(line, 200)}`)]
    : [];
}

function describe(error: unknown, target: Target, { ending }: Seen): string {
  if (error instanceof ProtocolError) {
    return `The server answered with error ${error.code}: ${error.message}`;
  }
  if (ending) return `The server ${ending}.`;
  if (error instanceof SdkHttpError) return describeStatus(error);
  if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout) {
    return "The server did not answer in time.";
  }

  const cause = rootCause(error);
  const code = cause instanceof Error && "code" in cause ? String(cause.code) : "";
  if ("command" in target && messageOf(cause).startsWith("spawn")) {
    return `Cannot start ${target.command}: ${START_FAILURES[code] ?? code}.`;
  }
  if ("url" in target && /fetch failed|terminated/.test(messageOf(error))) {
    const why = code === "ECONNREFUSED" ? "nothing is listening there" : messageOf(cause);
    return `Cannot reach ${new URL(target.url).origin}: ${why}${code && ` (${code})`}.`;
  }
  return `The client cannot use the server's answer: ${messageOf(error)}`;
}

function describeStatus({ status, message, data }: SdkHttpError): string {
  const redirect = /Redirect to (\S+)/.exec(message)?.[1];
  if (redirect) return `The server redirects to ${redirect}. If you trust it, give that as --url.`;
  const body = typeof data.text === "string" ? data.text.trim() : "";
  const lines = [`The server answered with HTTP ${status}.`, STATUS_ADVICE[status]];
  return [...lines, body && `It said: ${body}`].filter(Boolean).join("\n");
}

function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause ? rootCause(error.cause) : error;
}
