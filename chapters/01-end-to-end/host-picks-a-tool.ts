// A host shows three tickets and the server's tools to a model, and makes the calls that the model
// chooses. The replies are a recording of a real model.
import { connectStdio } from "#lib/connect-stdio";
import { parseReply } from "#lib/patterns/parse-reply";
import { firstPrompt } from "#lib/host/prompt";
import { tsCommand } from "#lib/launch";
import { openModel } from "#lib/model/open";
import { textOf } from "#lib/patterns/results";
import { startShopApi } from "#lib/shop/api";
import { loadTickets, ticketText } from "#lib/shop/tickets";
import { printable } from "#lib/patterns/text";

const model = openModel("host-picks-a-tool");
console.log(`model: ${model.name}`);

await using api = await startShopApi();
const server = tsCommand(new URL("order-status-server.ts", import.meta.url), "--serve");
await using client = await connectStdio({ ...server, env: api.env });
const { tools } = await client.listTools();

/** Tickets, replies and results are outside text, so their control characters are spelled out. */
function show(label: string, text: string): void {
  console.log(`  ${label}: ${printable(text)}`);
}

for (const ticket of loadTickets(["T-0003", "T-0010", "T-0015"])) {
  console.log(`\n${ticket.id}`);
  show("customer", ticket.body);

  const reply = await model.reply({
    messages: [
      { role: "system", content: firstPrompt(tools) },
      { role: "user", content: ticketText(ticket) },
    ],
  });
  show("reply", reply.content.trim());

  const parsed = parseReply(reply, tools);
  if (parsed.kind !== "calls") {
    show("no call", parsed.kind === "answer" ? "the reply is an answer" : parsed.fault);
    continue;
  }
  for (const call of parsed.calls) {
    if (!call.ok) {
      show("not run", call.advice);
      continue;
    }
    // No one is asked first. Never do this with a tool that changes anything.
    const result = await client.callTool({ name: call.name, arguments: call.arguments });
    show(result.isError ? "tool error" : "result", textOf(result));
  }
}
