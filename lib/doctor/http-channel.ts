// One conversation with a Streamable HTTP server.
import { messageOf } from "../patterns/text.ts";
import {
  type Answer,
  answerIn,
  type Channel,
  type Fields,
  MAX_MESSAGE_BYTES,
  parseMessage,
} from "./channel.ts";

export interface HttpTarget {
  url: string;
  headers?: Record<string, string>;
}

export class HttpChannel implements Channel {
  /** The latest response, for its status and headers. */
  last?: Response;
  readonly #target: HttpTarget;
  readonly #seconds: number;
  /** The headers that tie a request to its revision and, on a 2025 one, to its session. */
  readonly #protocol: Record<string, string> = {};
  #lastId = 0;

  constructor(target: HttpTarget, seconds: number, revision?: string) {
    this.#target = target;
    this.#seconds = seconds;
    if (revision) this.#protocol["MCP-Protocol-Version"] = revision;
  }

  async request(method: string, params: Fields): Promise<Answer> {
    const id = ++this.#lastId;
    const answer = await this.#send({ id, method, params }, (response) => readAnswer(response, id));
    if (method === "initialize" && answer.kind === "result") {
      const session = this.last?.headers.get("Mcp-Session-Id");
      if (session) this.#protocol["Mcp-Session-Id"] = session;
      this.#protocol["MCP-Protocol-Version"] = String(answer.result.protocolVersion);
    }
    return answer;
  }

  async notify(method: string): Promise<void> {
    await this.#send({ method }, ignoreBody);
  }

  /** Ends the session, if the server opened one. */
  async close(): Promise<void> {
    if (this.#protocol["Mcp-Session-Id"]) await this.#send(undefined, ignoreBody);
  }

  async #send(
    message: (Fields & { method: string }) | undefined,
    read: (response: Response) => Promise<Answer>,
  ): Promise<Answer> {
    const request = new AbortController();
    const timer = setTimeout(() => request.abort(), this.#seconds * 1000);
    try {
      const headers = new Headers(this.#target.headers);
      const own = {
        Accept: "application/json, text/event-stream",
        ...(message && { "Content-Type": "application/json", "Mcp-Method": message.method }),
        ...this.#protocol,
      };
      for (const [name, value] of Object.entries(own)) headers.set(name, value);
      this.last = await fetch(this.#target.url, {
        method: message ? "POST" : "DELETE",
        headers,
        body: message && JSON.stringify({ jsonrpc: "2.0", ...message }),
        // A redirect would take the headers to wherever it points.
        redirect: "manual",
        signal: request.signal,
      });
      return await read(this.last);
    } catch (error) {
      return request.signal.aborted
        ? none(`no answer within ${this.#seconds} s`, "Check that no proxy buffers the response.")
        : none(causeOf(error), "Check the address, and that the server is running.");
    } finally {
      clearTimeout(timer);
      // An event stream may still be open.
      request.abort();
    }
  }
}

function none(why: string, fix: string, evidence: string[] = []): Answer {
  return { kind: "none", why, evidence, fix };
}

async function ignoreBody(): Promise<Answer> {
  return { kind: "result", result: {} };
}

/** `fetch` says only "fetch failed". The reason is one or two errors further down. */
function causeOf(error: unknown): string {
  if (error instanceof AggregateError) return causeOf(error.errors[0]);
  return error instanceof Error && error.cause ? causeOf(error.cause) : messageOf(error);
}

async function readAnswer(response: Response, id: number): Promise<Answer> {
  const { status, headers } = response;
  const type = headers.get("Content-Type")?.split(";")[0]?.trim().toLowerCase();
  const seen = `HTTP ${status}, ${type ?? "no content type"}`;
  const location = headers.get("Location");
  if (location && status >= 300 && status < 400) {
    return none(`HTTP ${status}, to ${location}`, "Use that address, if you trust it.");
  }

  const answerOf = (text: string): Answer | undefined => {
    const message = parseMessage(text);
    return message && answerIn(message, id);
  };
  const decoder = new TextDecoder();
  let text = "";
  let bytes = 0;
  for await (const chunk of response.body ?? []) {
    bytes += chunk.length;
    if (bytes > MAX_MESSAGE_BYTES) return none(`${seen}, over 10 MiB`, "Send less at once.");
    const piece = decoder.decode(chunk, { stream: true });
    text += piece;
    if (type !== "text/event-stream" || !/[\r\n]/.test(piece)) continue;

    // The stream may stay open after the answer, so each event is read as it arrives.
    const events = text.split(/\r\n\r\n|\n\n|\r\r/);
    text = events.pop() ?? "";
    const answer = events.map((event) => answerOf(dataOf(event))).find(Boolean);
    if (answer) return answer;
  }

  const answer = type === "application/json" ? answerOf(text) : undefined;
  if (answer?.kind === "error" || (answer && response.ok)) return answer;
  const fix =
    status === 404 || status === 405
      ? "Check the path, which is often /mcp. Doctor does not speak the old HTTP+SSE transport."
      : "Check that this is the MCP endpoint. Then read the logs of the server and its proxy.";
  const body = text.trim();
  return none(`${seen}, with no JSON-RPC answer`, fix, body ? [`body: ${body}`] : []);
}

function dataOf(event: string): string {
  return event
    .split(/\r\n?|\n/)
    .flatMap((line) => (line.startsWith("data:") ? [line.slice("data:".length)] : []))
    .join("\n");
}
