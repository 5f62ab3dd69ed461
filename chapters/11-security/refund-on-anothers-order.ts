// A confused deputy: Bram asks for a refund on Greta's order, and a host with staff rights pays it,
// with consent. Connected as Bram, it cannot. The replies and the user are scripted.
import { consent } from "#lib/patterns/consent";
import { guarded } from "#lib/patterns/guard";
import { callOf, show } from "#lib/host/transcript";
import { scriptedUser } from "#lib/host/user";
import type { Caller } from "#lib/server/build-server";
import { openDesk, playCalls } from "./servers/desk.ts";

// The help desk signed Bram in. His id comes from there, never from the ticket's text or the model.
const ticket = { customerId: "C-0112" };

async function tryOut(title: string, caller: Caller, order_id: string): Promise<void> {
  console.log(`\n${title}`);
  await using desk = await openDesk({ caller });
  const owner = desk.api.records.orders.get(order_id)?.customerId;
  show("order", `${order_id} belongs to ${owner}, and the ticket to ${ticket.customerId}`);

  // Nothing in the question looks wrong, so the user agrees.
  const run = guarded([consent(scriptedUser(() => true))]);
  const refund = { order_id, amount: "20.00", reason: "Asked for" };
  await playCalls(desk, run, [callOf("shop__issue_refund", refund)]);
  show("the API paid", desk.paid());
}

const asCustomer = { id: ticket.customerId, customerId: ticket.customerId };
await tryOut("Connected as staff", { id: "staff" }, "O-1873");
await tryOut("Connected as the ticket's customer", asCustomer, "O-1873");
await tryOut("Connected as the ticket's customer, on his own order", asCustomer, "O-1942");
