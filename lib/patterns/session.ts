// One session of a 2025 client: a server object that lives from one request to the next.
import {
  isJSONRPCRequest,
  isSpecType,
  type McpHandlerRequestOptions,
  ProtocolErrorCode,
  type RequestId,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { refusal } from "./callers.ts";
import { whenEnded } from "./when-ended.ts";

export class Session {
  readonly caller: string;
  readonly transport: WebStandardStreamableHTTPServerTransport;
  #open = 0;
  #lastUsed = Date.now();

  constructor(id: string, caller: string) {
    this.caller = caller;
    this.transport = new WebStandardStreamableHTTPServerTransport({ sessionIdGenerator: () => id });
  }

  /** Undefined while a call is open, or the GET stream that a client holds while it runs. */
  get idleMs(): number | undefined {
    return this.#open > 0 ? undefined : Date.now() - this.#lastUsed;
  }

  /** Answers a request, once `ready` has settled. The session is in use from now on. */
  serve(request: Request, options: McpHandlerRequestOptions, ready?: unknown): Promise<Response> {
    const message = options.parsedBody;
    const answer = async (): Promise<Response> => {
      await ready;
      return this.transport.handleRequest(request, options);
    };
    this.#open++;
    return whenEnded(request, answer, () => {
      this.#open--;
      this.#lastUsed = Date.now();
      if (isSpecType.CancelledNotification(message)) this.#forget(message.params.requestId);
      if (isJSONRPCRequest(message) && request.signal.aborted) this.#cancel(message.id);
    });
  }

  /** No stream can be resumed here, so the answer to a client that hung up would reach no one. */
  #cancel(requestId: RequestId): void {
    const params = { requestId, reason: "The client hung up." };
    this.transport.onmessage?.({ jsonrpc: "2.0", method: "notifications/cancelled", params });
    this.#forget(requestId);
  }

  /** The SDK keeps a call's stream and id until it is answered, and a cancelled call never is. */
  #forget(requestId: RequestId | undefined): void {
    if (requestId === undefined) return;
    this.transport.closeSSEStream(requestId);
    // With the stream closed, this answer goes nowhere. It fails if the call has had a real one.
    const unsent = refusal(requestId, ProtocolErrorCode.InternalError, "Cancelled");
    this.transport.send(unsent).catch(() => {});
  }
}
