// Reads orders through a URI template: one that exists, some that do not, and someone else's.
import { type Client, ProtocolError } from "@modelcontextprotocol/client";
import { connectInProcess } from "#lib/in-process";
import { buildServer } from "#lib/server/build-server";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";
import { Order } from "#lib/shop/schemas";

const Summary = Order.pick({ customer_id: true, status: true, total: true });

async function read(client: Client, uri: string): Promise<void> {
  try {
    const [content] = (await client.readResource({ uri })).contents;
    const order = Summary.parse(content && "text" in content && JSON.parse(content.text));
    console.log(`  ${uri}: ${order.status}, ${order.total}, for ${order.customer_id}`);
  } catch (error) {
    if (!(error instanceof ProtocolError)) throw error;
    console.log(`  ${uri}: error ${error.code} ${error.message}`);
  }
}

await using api = await startShopApi();
const services = createServices(api.env);

console.log("Staff");
await using staff = await connectInProcess(() => buildServer(services));
await read(staff, "shop://orders/O-2476");
await read(staff, "shop://orders/O-7144");
await read(staff, "shop://orders/..%2Frefunds");
await read(staff, "shop://invoices/O-2476");

const caller = { id: "C-0058", customerId: "C-0058" };
console.log(`\nCustomer ${caller.customerId}`);
await using customer = await connectInProcess(() => buildServer(services, caller));
await read(customer, "shop://orders/O-1873");
await read(customer, "shop://orders/O-2476");
