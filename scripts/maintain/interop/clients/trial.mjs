// What each client's program is put through. These are JavaScript, as the compiler has none of the
// frameworks' packages. A program gets the server as JSON, and prints what came of each step.
import { subscribe } from "node:diagnostics_channel";

/** `{ url }`, or `{ command, args, env }`. */
export const server = JSON.parse(process.argv[2]);

const seen = { questions: [] };

subscribe("undici:request:create", ({ request: { headers } }) => {
  const at = headers.findIndex((name) => /^mcp-protocol-version$/i.test(name));
  if (at >= 0) seen.revision = headers[at + 1];
});

/** A scripted user, who agrees only to the issue named "Wanted". */
export async function askUser({ message }) {
  seen.questions.push(message);
  return message.includes('"Wanted"')
    ? { action: "accept", content: { confirm: true } }
    : { action: "decline" };
}

export async function tryTools(names, call) {
  const outcomeOf = (name, args) => call(name, args).then(JSON.stringify, String);
  const read = await outcomeOf("get_issue", { number: 2 });
  const declined = await outcomeOf("create_issue", { title: "Unwanted" });
  const accepted = await outcomeOf("create_issue", { title: "Wanted" });
  console.log(JSON.stringify({ names, read, declined, accepted, ...seen }));
}
