// Calls get_order_status with ids as people and models write them. Each call either finds the order
// or is told the right form, and no bad argument reaches the API.
import { connectInProcess } from "#lib/in-process";
import { textOf } from "#lib/patterns/results";
import { buildServer } from "#lib/server/build-server";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";
import { shorten } from "#lib/patterns/text";

let requests = 0;
await using api = await startShopApi((_request, answer) => {
  requests++;
  return answer();
});
const services = createServices(api.env);
await using client = await connectInProcess(() => buildServer(services));

async function tryEach(heading: string, inputs: Record<string, unknown>[]): Promise<void> {
  console.log(heading);
  requests = 0;
  for (const input of inputs) {
    const result = await client.callTool({ name: "get_order_status", arguments: input });
    console.log(`  ${shorten(JSON.stringify(input), 48)}`);
    console.log(`    ${result.isError ? textOf(result) : shorten(textOf(result), 40)}`);
  }
  console.log(`  API requests: ${requests}`);
}

await tryEach("One meaning", [
  { order_id: "o-2476" },
  { order_id: "2476" },
  { order_id: " #2476 " },
]);

await tryEach("\nA wrong form, type, length or name", [
  { order_id: "../refunds" },
  { order_id: 2476 },
  { order_id: "9".repeat(100_000) },
  { order_id: "O-2476", include_card: true },
]);
