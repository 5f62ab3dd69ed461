// Asks for suggestions as a user types a prompt's argument or a template's variable.
import type { Client, CompleteRequestParams } from "@modelcontextprotocol/client";
import { connectInProcess } from "#lib/in-process";
import { buildServer } from "#lib/server/build-server";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";

type Ref = CompleteRequestParams["ref"];
const prompt: Ref = { type: "ref/prompt", name: "draft_reply" };
const template: Ref = { type: "ref/resource", uri: "shop://orders/{order_id}" };

async function suggest(client: Client, ref: Ref, name: string, value: string): Promise<void> {
  const { completion } = await client.complete({ ref, argument: { name, value } });
  const firstFew = completion.values.slice(0, 3).join(" ");
  console.log(`  ${ref.type} ${name} "${value}": ${completion.total} [${firstFew}]`);
}

await using api = await startShopApi();
const services = createServices(api.env);

console.log("Staff");
await using staff = await connectInProcess(() => buildServer(services));
await suggest(staff, prompt, "policy", "s");
await suggest(staff, prompt, "order_id", "2");
await suggest(staff, prompt, "order_id", "24");
await suggest(staff, template, "order_id", "O-247");

const caller = { id: "C-0017", customerId: "C-0017" };
console.log(`\nCustomer ${caller.customerId}`);
await using customer = await connectInProcess(() => buildServer(services, caller));
await suggest(customer, template, "order_id", "O-247");
