// One result of over 10 MiB closes the connection for every later call too. The same list, a page
// at a time, is fine.
import { z } from "zod";
import { connectStdio } from "#lib/connect-stdio";
import { tsCommand } from "#lib/launch";
import { textOf } from "#lib/patterns/results";
import { messageOf } from "#lib/patterns/text";

const server = tsCommand(new URL("servers/movements.ts", import.meta.url));

await using client = await connectStdio(server);
const errors: Error[] = [];
client.onerror = (error) => errors.push(error);

for (const name of ["export_movements", "list_movements"]) {
  const outcome = await client.callTool({ name, arguments: {} }).then(textOf, messageOf);
  console.log(`${name}: ${outcome}`);
}
console.log(`onerror: ${errors[0]?.message}`);

console.log("\nA new connection, asking only for a page");
await using fresh = await connectStdio(server);
const text = textOf(await fresh.callTool({ name: "list_movements", arguments: {} }));

const Page = z.object({ movements: z.array(z.string()), total: z.int(), next_offset: z.int() });
const page = Page.parse(JSON.parse(text));
console.log(`movements: ${page.movements.length} of ${page.total}`);
console.log(`bytes: ${Buffer.byteLength(text)}`);
console.log(`next offset: ${page.next_offset}`);
