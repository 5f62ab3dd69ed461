import { expect, test, vi } from "vitest";
import { startShopApi } from "../shop/api.ts";
import { ShopClient } from "../shop/client.ts";
import { createServices } from "./services.ts";
import { watchStock } from "./watch-stock.ts";

const until = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 5 });

test("an outage is logged once, and a change made during it is told once, afterwards", async () => {
  using log = vi.spyOn(console, "error").mockImplementation(() => {});
  let [down, polls] = [true, 0];
  await using api = await startShopApi((request, answer) => {
    if (request.method !== "GET") return answer();
    polls++;
    return down ? new Response(null, { status: 503 }) : answer();
  });
  const services = createServices(api.env);
  const told = [];
  await using _watcher = watchStock(services, (uri) => told.push(uri), 1);

  await new ShopClient(services.shop).setStock("K-101", 999);
  await until(() => polls >= 3);
  down = false;
  const enough = polls + 3;
  await until(() => polls >= enough);

  expect(told).toEqual(["shop://stock/K-101"]);
  expect(log.mock.calls).toEqual([["Cannot watch stock: The shop's API answered 503."]]);
});

test("closing cancels the open request, without a word", async () => {
  using log = vi.spyOn(console, "error");
  let open;
  await using api = await startShopApi((request) => {
    open = request.signal;
    return new Promise(() => {});
  });
  const services = createServices({ ...api.env, SHOP_API_TIMEOUT_MS: "600000" });
  const watcher = watchStock(services, () => {}, 1);

  await until(() => open);
  await watcher.close();
  await until(() => open.aborted);
  expect(log).not.toHaveBeenCalled();
});
