import { z } from "zod";
import { callTool, launchServer, need } from "#lib/exercise";
import { tryParseJson } from "#lib/patterns/json";
import { textOf } from "#lib/patterns/results";
import { startShopApi } from "#lib/shop/api";

const TOOL = "get_stock_level";
const Stock = z.object({ name: z.string(), in_stock: z.number() });

export async function check(file: string): Promise<void> {
  let requests = 0;
  let keyRevoked = false;
  await using api = await startShopApi((_request, answer) => {
    requests++;
    const refusal = { error: "unauthorized", reason: "Key 7 was revoked." };
    return keyRevoked ? Response.json(refusal, { status: 401 }) : answer();
  });
  await using client = await launchServer(file, api.env);

  for (const product of api.records.products.slice(31, 33)) {
    const result = await callTool(client, TOOL, { sku: product.sku });
    const stock = Stock.safeParse(tryParseJson(textOf(result))).data;
    need(
      !result.isError && stock?.name === product.name && stock.in_stock === product.inStock,
      `For ${product.sku}, return JSON with the API's name and in_stock. Got: ${textOf(result)}`,
    );
  }

  const tool = (await client.listTools()).tools.find(({ name }) => name === TOOL);
  need(/[KG]-\d{3}/.test(tool?.description ?? ""), "Show a SKU such as K-101 in the description.");

  const unknown = await callTool(client, TOOL, { sku: "K-999" });
  need(unknown.isError, "There is no K-999, but your tool reports success. Check for a 404.");
  need(textOf(unknown).includes("K-999"), "Name the unknown SKU in the error, with a ToolError.");

  for (const sku of ["../refunds", "..", "", "K-101/../../refunds", "../orders/K-101"]) {
    const before = requests;
    await callTool(client, TOOL, { sku });
    need(requests === before, `The sku "${sku}" reached the API. Give the schema a ^…$ pattern.`);
  }

  keyRevoked = true;
  const refused = await callTool(client, TOOL, { sku: "K-101" });
  need(refused.isError, "The API answered 401, but your tool reports success.");
  need(!textOf(refused).includes("revoked"), "The API's words about the key reached the client.");
}
