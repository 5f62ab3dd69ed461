// A timeout that counts only the server's time. On the 2025 revisions a call stays open while the
// user answers the server's question, so the SDK's own timeout would count their thinking too.
import type { Client, RequestOptions } from "@modelcontextprotocol/client";

/** The SDK's timeout cannot be switched off. This is the longest that a timer can wait. */
const NEVER_MS = 2 ** 31 - 1;

interface Clock {
  openQuestions: number;
  timers: Set<NodeJS.Timeout>;
}

// A question does not say which call it belongs to, so all of a client's calls share one clock.
const clocks = new WeakMap<Client, Clock>();

/** Gives the server `timeoutMs` for a request, and as long again after each answer of the user's. */
export async function withinServerTime<Result>(
  client: Client,
  timeoutMs: number,
  request: (options: RequestOptions) => Promise<Result>,
): Promise<Result> {
  const clock = clockOf(client);
  const stop = new AbortController();
  const timer = setTimeout(() => {
    if (clock.openQuestions === 0) stop.abort(new Error(`No answer came in ${timeoutMs} ms.`));
  }, timeoutMs);

  clock.timers.add(timer);
  try {
    return await request({ signal: stop.signal, timeout: NEVER_MS });
  } finally {
    clearTimeout(timer);
    clock.timers.delete(timer);
  }
}

/** While `ask` waits for the user, none of this client's requests times out. */
export async function whileUserThinks<Answer>(
  client: Client,
  ask: () => Promise<Answer>,
): Promise<Answer> {
  const clock = clockOf(client);
  clock.openQuestions++;
  try {
    return await ask();
  } finally {
    clock.openQuestions--;
    // This starts a timer again, even one that has fired.
    for (const timer of clock.timers) timer.refresh();
  }
}

function clockOf(client: Client): Clock {
  const clock = clocks.get(client) ?? { openQuestions: 0, timers: new Set() };
  clocks.set(client, clock);
  return clock;
}
