// Reads the calls in a relay's log. The `replay` command skips a call that it cannot make again as
// it happened. A test should not pass on a part of its log, so this refuses the whole log.
import { fileURLToPath } from "node:url";
import { readLog } from "#lib/wire/log";
import { callsIn, type LoggedCall } from "#lib/wire/replay/logged-calls";

export { type Answer, Call, type LoggedCall } from "#lib/wire/replay/logged-calls";

export function loggedCalls(file: string | URL): LoggedCall[] {
  const log = readLog(typeof file === "string" ? file : fileURLToPath(file), (line) => {
    throw new Error(`Cannot replay the log: line ${line} was cut off.`);
  });
  if (log.some(({ event }) => event === "omitted")) {
    throw new Error("Cannot replay the log: the relay left a message out of it.");
  }
  const calls = callsIn(log);
  // A replay of nothing would always pass.
  if (calls.length === 0) throw new Error("Cannot replay the log: it holds no calls.");
  return calls.map((logged) => {
    if ("problem" in logged) throw new Error(`Cannot replay ${logged.label}: ${logged.problem}.`);
    return logged;
  });
}
