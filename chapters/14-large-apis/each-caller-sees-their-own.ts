// Builds each caller's server from the tools that their scopes allow. A tool that is not listed
// cannot be called either.
import { connectInProcess } from "#lib/in-process";
import { toolFor } from "#lib/patterns/openapi-tools";
import { textOf } from "#lib/patterns/results";
import { messageOf } from "#lib/patterns/text";
import { tokensOf } from "./host/tokens.ts";
import { OPERATIONS, scopeOf } from "./servers/back-office.ts";
import { buildGenerated, upstreamOf } from "./servers/generated.ts";

// In production the scopes come from the caller's token, as `authInfo.scopes`.
const CALLERS = {
  marketing: ["coupon:read", "coupon:write", "campaign:read", "newsletter:read"],
  accounts: ["invoice:read", "payout:read", "chargeback:read"],
};

const all = OPERATIONS.map(toolFor);

for (const [caller, scopes] of Object.entries(CALLERS)) {
  const own = all.filter(({ operation }) => scopes.includes(scopeOf(operation)));
  const upstream = upstreamOf(async ({ method, path }) => `the API got ${method} ${path}`, caller);
  await using client = await connectInProcess(() => buildGenerated(own, upstream));

  const { tools } = await client.listTools();
  console.log(`${caller}: ${tools.length} of ${all.length} tools, ${tokensOf(tools)} tokens`);
  const call = client.callTool({ name: "get_payout", arguments: { id: "7" } });
  console.log(`  get_payout: ${await call.then(textOf, messageOf)}`);
}
