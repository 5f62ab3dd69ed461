import { expect, test } from "vitest";
import { startShopApi } from "./api.ts";
import { connectToShop, ShopRefusal } from "./connection.ts";

const path = "/stock/K-101";

test("only a refusal of the request itself is a ShopRefusal", async () => {
  await using api = await startShopApi();
  const failure = (settings, path) =>
    connectToShop({ ...api, ...settings })({ path }).catch((error) => error);

  expect(await failure({}, "/orders/O-7144")).toBeInstanceOf(ShopRefusal);
  for (const settings of [{ key: "wrong" }, { url: `${api.url}/v2` }]) {
    const error = await failure(settings, path);
    expect(error).toBeInstanceOf(Error);
    expect(error).not.toBeInstanceOf(ShopRefusal);
  }
});
