// Counts the tokens that a model reads before the user's first word, for all of a large API and for
// the few operations of one job.
import { OPERATIONS } from "./servers/back-office.ts";
import { tokensOf } from "./host/tokens.ts";

const TURNS = 6;
const RETURNS_DESK = [
  "list_return",
  "get_return",
  "create_return",
  "get_shipment",
  "create_credit_note",
];

const lists = {
  "every operation": OPERATIONS,
  "those that only read": OPERATIONS.filter(({ method }) => method === "GET"),
  "one job": OPERATIONS.filter(({ name }) => RETURNS_DESK.includes(name)),
};
for (const [label, tools] of Object.entries(lists)) {
  const tokens = tokensOf(tools);
  console.log(`${label}: ${tools.length} tools, ${tokens} tokens`);
  console.log(`  over ${TURNS} turns: ${tokens * TURNS}`);
}
