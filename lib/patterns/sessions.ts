// Gives 2025 clients sessions over HTTP, so that they can be asked a question, and can cancel.
// A request that no session of this process can serve goes to the handler, which needs none.
import {
  isInitializeRequest,
  isLegacyRequest,
  type McpHandlerRequestOptions,
  type McpHttpHandler,
  type McpServerFactory,
} from "@modelcontextprotocol/server";
import { type CallerOf, refusal, sizeOf } from "./callers.ts";
import { Session } from "./session.ts";

export interface SessionLimits {
  /** How many the process keeps. With 0, it gives none. */
  total?: number;
  perCaller?: number;
  /** How long one lasts with no call and no stream open. */
  idleMs?: number;
}

const SESSION_ID = /^s_[0-9a-f-]{36}$/;
/** A session keeps what `initialize` said, so a longer one gets none. */
const INITIALIZE_SIZE = 16_384;
const ENDED_IDS_KEPT = 10_000;

/** `factory` is the handler's own. It reads `parsedBody`, so mount it with `mountHandler`. */
export function withSessions(
  handler: McpHttpHandler,
  factory: McpServerFactory,
  callerOf: CallerOf,
  { total = 500, perCaller = 100, idleMs = 30 * 60_000 }: SessionLimits = {},
): McpHttpHandler {
  const sessions = new Map<string, Session>();
  const ended = new Set<string>();

  function drop(id: string): void {
    void sessions.get(id)?.transport.close();
    sessions.delete(id);
  }

  /** Unlike a dropped session, an ended one gets 404, which tells its client to start another. */
  function end(id: string): void {
    drop(id);
    ended.add(id);
    const [oldest] = ended;
    if (oldest && ended.size > ENDED_IDS_KEPT) ended.delete(oldest);
  }

  /** Most clients leave without a DELETE, so at a bound the caller's longest idle session goes. */
  function makeRoomFor(caller: string): boolean {
    const own = [...sessions].filter(([, session]) => session.caller === caller);
    if (own.length < perCaller && sessions.size < total) return true;
    const [idlest] = own
      .filter(([, session]) => session.idleMs !== undefined)
      .sort(([, a], [, b]) => (b.idleMs ?? 0) - (a.idleMs ?? 0));
    if (idlest) drop(idlest[0]);
    return idlest !== undefined;
  }

  async function start(request: Request, options: McpHandlerRequestOptions): Promise<Response> {
    const { authInfo, parsedBody } = options;
    const caller = callerOf(authInfo);
    if (sizeOf(parsedBody) > INITIALIZE_SIZE || !makeRoomFor(caller)) {
      return handler.fetch(request, options);
    }
    const id = `s_${crypto.randomUUID()}`;
    const session = new Session(id, caller);
    sessions.set(id, session);
    const connect = async (): Promise<void> => {
      const server = await factory({ era: "legacy", authInfo, requestInfo: request });
      await server.connect(session.transport);
    };
    const response = await session.serve(request, options, connect()).catch(() => undefined);
    if (response?.ok) return response;
    // The handler meets the same fault, and both answers and reports it.
    drop(id);
    return handler.fetch(request, options);
  }

  return {
    ...handler,
    async fetch(request, options = {}) {
      const { authInfo, parsedBody } = options;
      if (!(await isLegacyRequest(request, parsedBody))) return handler.fetch(request, options);
      for (const [id, session] of sessions) if ((session.idleMs ?? 0) > idleMs) end(id);
      if (isInitializeRequest(parsedBody)) return start(request, options);

      const id = request.headers.get("Mcp-Session-Id");
      if (!id) return handler.fetch(request, options);
      const session = sessions.get(id);
      const someoneElses = session !== undefined && session.caller !== callerOf(authInfo);
      if (someoneElses || ended.has(id) || !SESSION_ID.test(id)) {
        return Response.json(refusal(undefined, -32001, "Session not found"), { status: 404 });
      }
      // It was dropped, or is another replica's, or from before a restart. A batch needs none.
      if (!session || Array.isArray(parsedBody)) return handler.fetch(request, options);

      const response = await session.serve(request, options);
      if (request.method === "DELETE" && response.ok) end(id);
      return response;
    },
    async close() {
      for (const id of sessions.keys()) drop(id);
      await handler.close();
    },
  };
}
