// Measures how often a model's first call is the labelled one, for the first prompt and the tuned
// one. Give it a file to measure your own tickets: docs/labelled-tickets.md has the format.
import { readLabelledTickets, shopTickets } from "#lib/host/accuracy/labelled-tickets";
import type { LabelledTicket } from "#lib/host/accuracy/labelled-tickets";
import { baseline, report } from "#lib/host/accuracy/report";
import { type Score, score } from "#lib/host/accuracy/score";
import { type Dialect, firstDialect } from "#lib/host/dialect";
import { gatherTools } from "#lib/patterns/toolbox";
import { tunedDialect } from "#lib/host/tuned-prompt";
import { connectInProcess } from "#lib/in-process";
import { openModel } from "#lib/model/open";
import { buildCarrier } from "#lib/peers/carrier";
import { buildServer } from "#lib/server/build-server";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";
import { ticketText } from "#lib/shop/tickets";
import { UsageError } from "#lib/system/usage-error";

const model = openModel("tool-choice-accuracy");

await using api = await startShopApi();
const services = createServices(api.env);
await using shop = await connectInProcess(() => buildServer(services));
await using carrier = await connectInProcess(buildCarrier);
const { tools } = await gatherTools([
  { label: "shop", client: shop },
  { label: "carrier", client: carrier },
]);

/** Asks once for each ticket, and runs nothing. A reply that cannot be used is a miss. */
async function measure(dialect: Dialect, tickets: LabelledTicket[]): Promise<Score[]> {
  const scores: Score[] = [];
  for (const ticket of tickets) {
    const request = dialect.request(tools, [{ role: "user", content: ticketText(ticket) }]);
    const reply = await model.reply({ ...request, max_tokens: 80 });
    scores.push(score(ticket, dialect.read(reply, tools), tools));
  }
  return scores;
}

function ticketSets([file, ...more]: string[]): Record<string, LabelledTicket[]> {
  if (file === undefined)
    return { tuning: shopTickets("tuning"), "held-out": shopTickets("held-out") };
  if (more.length > 0) throw new UsageError("Give one file of labelled tickets.");

  const definitions = tools.map((tool) => tool.definition);
  const yours = readLabelledTickets(file, definitions);
  if (!process.env.WORKBOOK_MODEL_URL || !process.env.WORKBOOK_MODEL) {
    const advice = "Set WORKBOOK_MODEL_URL and WORKBOOK_MODEL.";
    throw new UsageError(`The file is valid, but your own tickets need a live model. ${advice}`);
  }
  return { yours };
}

try {
  const sets = Object.entries(ticketSets(process.argv.slice(2)));
  console.log(`model: ${model.name}`);
  for (const [set, tickets] of sets) console.log(`baseline, ${set}: ${baseline(tickets)}`);

  for (const [name, dialect] of Object.entries({ first: firstDialect, tuned: tunedDialect })) {
    for (const [set, tickets] of sets) {
      console.log(`\n${report(`${name} prompt, ${set}`, await measure(dialect, tickets))}`);
    }
  }
} catch (error) {
  if (!(error instanceof UsageError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}
