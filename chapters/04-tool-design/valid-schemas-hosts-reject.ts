// Four tools that the protocol allows and some host rejects, each beside its portable form. The
// rules are doctor's, taken from hosts' source code and from public reports. No host is run.
import { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { checkTools } from "#lib/doctor/tools/check-tools";
import { connectInProcess } from "#lib/in-process";

type Definition = [name: string, inputSchema: z.ZodType];
const text = z.string().max(100);

const PAIRS: Record<string, { natural: Definition; portable: Definition }> = {
  "One argument or the other": {
    natural: ["find_order", z.union([z.object({ id: text }), z.object({ email: text })])],
    portable: [
      "find_order",
      z
        .object({ id: text.optional(), email: text.optional() })
        .refine(({ id, email }) => Boolean(id) !== Boolean(email), "Give id or email, not both"),
    ],
  },
  "A pair of values": {
    natural: ["list_orders", z.object({ days: z.tuple([text, text]) })],
    portable: ["list_orders", z.object({ first_day: text, last_day: text })],
  },
  "A pattern": {
    natural: ["get_stock", z.object({ sku: text.regex(/^[KG]-/) })],
    portable: ["get_stock", z.object({ sku: text.regex(/^[KG]-[0-9]{3}$/) })],
  },
  "A name with a dot": {
    natural: ["orders.get", z.object({ id: text })],
    portable: ["orders_get", z.object({ id: text })],
  },
};

/** Serves the tool, and applies the rules to it as a client lists it. */
async function check(form: string, [name, inputSchema]: Definition): Promise<void> {
  await using client = await connectInProcess(() => {
    const server = new McpServer({ name: "shop-schemas", version: "0.1.0" });
    const description = "Only its name and its schema matter here.";
    server.registerTool(name, { description, inputSchema }, () => ({ content: [] }));
    return server;
  });
  const findings = checkTools((await client.listTools()).tools);

  if (findings.length === 0) console.log(`  ${form}: no finding`);
  for (const { message, evidence } of findings) {
    console.log(`  ${form}: ${message}`);
    for (const line of evidence) console.log(`    ${line}`);
  }
}

for (const [heading, { natural, portable }] of Object.entries(PAIRS)) {
  console.log(heading);
  await check("natural", natural);
  await check("portable", portable);
}
