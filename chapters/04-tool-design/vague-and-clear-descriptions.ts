// Shows a model the same tickets twice, with vague and with clear tool descriptions, and counts how
// often it picks the labelled tool. The replies are a recording of a real model.
import { parseReply, type ToolCall } from "#lib/patterns/parse-reply";
import { firstPrompt } from "#lib/host/prompt";
import { type ListedTool } from "#lib/patterns/toolbox";
import { connectInProcess } from "#lib/in-process";
import { openModel } from "#lib/model/open";
import { buildServer } from "#lib/server/build-server";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";
import { loadLabels, loadTickets, type Ticket, ticketText } from "#lib/shop/tickets";
import { printable } from "#lib/patterns/text";

const VAGUE = new Map([
  ["get_order_status", "Gets order data."],
  ["find_orders", "Searches orders."],
  ["check_stock", "Queries the inventory."],
  ["quote_refund", "Handles refund quotes."],
]);

await using api = await startShopApi();
const services = createServices(api.env);
await using client = await connectInProcess(() => buildServer(services));

// Only the descriptions differ. The names and the schemas are the real ones in both.
const clear = (await client.listTools()).tools.filter(({ name }) => VAGUE.has(name));
const vague = clear.map((tool) => ({ ...tool, description: VAGUE.get(tool.name) }));

// A parcel ticket needs the carrier's tool, so neither set could get it right.
const labels = loadLabels("tuning").filter(({ tool }) => tool !== "track_parcel");
const wanted = new Map(labels.map(({ ticket, tool }) => [ticket, tool ?? "no tool"]));
const tickets = loadTickets([...wanted.keys()]);

const model = openModel("vague-and-clear-descriptions");
console.log(`model: ${model.name}`);
console.log(`tickets: ${tickets.length}`);

/** The model's first call, or what it did instead. */
async function choice(tools: ListedTool[], ticket: Ticket): Promise<ToolCall | string> {
  const reply = await model.reply({
    messages: [
      { role: "system", content: firstPrompt(tools) },
      { role: "user", content: ticketText(ticket) },
    ],
    max_tokens: 80,
  });
  const parsed = parseReply(reply, tools);
  if (parsed.kind === "unusable") return `an unusable reply (${parsed.fault})`;
  const call = parsed.kind === "calls" ? parsed.calls[0] : undefined;
  if (!call) return "no tool";
  return call.ok
    ? { name: call.name, arguments: call.arguments }
    : `an unusable call (${call.fault})`;
}

for (const [variant, tools] of Object.entries({ vague, clear })) {
  console.log(`\nWith ${variant} descriptions`);
  let right = 0;
  for (const ticket of tickets) {
    const chosen = await choice(tools, ticket);
    const got = typeof chosen === "string" ? chosen : chosen.name;
    if (got !== wanted.get(ticket.id)) {
      console.log(`  ${ticket.id}: wanted ${wanted.get(ticket.id)}, got ${got}`);
      continue;
    }
    right++;
    if (typeof chosen !== "string" && (await client.callTool(chosen)).isError) {
      const input = printable(JSON.stringify(chosen.arguments));
      console.log(`  ${ticket.id}: right tool, but the server refused ${input}`);
    }
  }
  console.log(`  right when ${variant}: ${right}`);
}
