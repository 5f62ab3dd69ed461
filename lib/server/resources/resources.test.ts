import { readFileSync } from "node:fs";
import { afterAll, describe, expect, test, vi } from "vitest";
import { connectInProcess } from "../../in-process.ts";
import { startShopApi } from "../../shop/api.ts";
import { shopFile } from "../../shop/authored.ts";
import { buildServer } from "../build-server.ts";
import { createServices } from "../services.ts";

const requested = [];
const api = await startShopApi((request, answer) => {
  requested.push(request.url);
  return answer();
});
const services = createServices(api.env);
const staff = await connectInProcess(() => buildServer(services));
const customer = await connectInProcess(() =>
  buildServer(services, { id: "C-0017", customerId: "C-0017" }),
);
afterAll(() => Promise.all([staff.close(), customer.close(), api.close()]));

const readJson = async (client, uri) =>
  JSON.parse((await client.readResource({ uri })).contents[0].text);
const suggest = async (client, value) => {
  const ref = { type: "ref/resource", uri: "shop://orders/{order_id}" };
  return (await client.complete({ ref, argument: { name: "order_id", value } })).completion;
};

describe("reading", () => {
  test("every listed resource can be read, as the type that it is listed with", async () => {
    const { resources } = await staff.listResources();
    expect(resources).toHaveLength(3);
    for (const { uri, mimeType } of resources) {
      expect(await staff.readResource({ uri })).toMatchObject({
        cacheScope: "public",
        contents: [{ uri, mimeType }],
      });
    }
  });

  test("the form arrives byte for byte", async () => {
    const { contents } = await staff.readResource({ uri: "shop://forms/returns" });
    const file = readFileSync(shopFile("policies/returns-form.pdf"));
    expect(Buffer.from(contents[0].blob, "base64")).toEqual(file);
  });

  test.each(["O-2476", "o-2476", "2476"])("%s is an order, without its card", async (id) => {
    const order = await readJson(staff, `shop://orders/${id}`);
    expect(order).toMatchObject({ order_id: "O-2476", total: "99.00" });
    expect(order).not.toHaveProperty("card_last4");
  });

  test.each(["shop://orders/O-7144", "shop://stock/K-999"])("%s is not found", async (uri) => {
    await expect(staff.readResource({ uri })).rejects.toMatchObject({
      code: -32602,
      data: { uri },
    });
  });

  test.each([
    "orders/..%2Frefunds",
    "orders/../refunds",
    "orders/O-2476,O-1873",
    `orders/${"9".repeat(5_000)}`,
    "stock/changes",
    "stock/k-101",
    "policies/..%2Ftickets",
  ])("bad URI %# never reaches the API", async (path) => {
    const before = requested.length;
    await expect(staff.readResource({ uri: `shop://${path}` })).rejects.toMatchObject({
      code: -32602,
    });
    expect(requested).toHaveLength(before);
  });

  test("a failure of the API is -32603, and says nothing of the API", async () => {
    using log = vi.spyOn(console, "error").mockImplementation(() => {});
    const wrongKey = createServices({ ...api.env, SHOP_API_KEY: "wrong" });
    await using client = await connectInProcess(() => buildServer(wrongKey));
    await expect(client.readResource({ uri: "shop://orders/O-2476" })).rejects.toMatchObject({
      code: -32603,
      message: "The server failed. Its log has the cause.",
    });
    expect(log).toHaveBeenCalledOnce();
  });

  test("reads, prompts and completions come out of the caller's allowance", async () => {
    const strict = createServices({
      ...api.env,
      SHOP_RATE_BURST: "1",
      SHOP_RATE_PER_SECOND: "0.001",
    });
    await using client = await connectInProcess(() => buildServer(strict));
    await readJson(client, "shop://stock/K-101");
    const prompt = { name: "draft_reply", arguments: { order_id: "O-2476", policy: "returns" } };
    await expect(readJson(client, "shop://stock/K-101")).rejects.toThrow("Too many requests");
    await expect(client.getPrompt(prompt)).rejects.toThrow("Too many requests");
    await expect(suggest(client, "24")).rejects.toThrow("Too many requests");
  });
});

describe("a customer", () => {
  test("gets only private results for lists and orders", async () => {
    const lists = await Promise.all([
      customer.listTools(),
      customer.listPrompts(),
      customer.listResources(),
      customer.listResourceTemplates(),
    ]);
    for (const list of lists) expect(list).toMatchObject({ ttlMs: 300_000, cacheScope: "private" });
    expect(await customer.readResource({ uri: "shop://orders/O-2476" })).toMatchObject({
      ttlMs: 0,
      cacheScope: "private",
    });
  });

  test("gets a policy that any cache may keep for an hour", async () => {
    expect(await customer.readResource({ uri: "shop://policies/returns" })).toMatchObject({
      ttlMs: 3_600_000,
      cacheScope: "public",
    });
  });

  test("reaches someone else's order neither by URI nor through the prompt", async () => {
    const notFound = { code: -32602, message: "There is no order O-1873." };
    const prompt = { name: "draft_reply", arguments: { order_id: "O-1873", policy: "returns" } };
    await expect(readJson(customer, "shop://orders/O-1873")).rejects.toMatchObject(notFound);
    await expect(customer.getPrompt(prompt)).rejects.toMatchObject(notFound);
    expect(JSON.stringify(await staff.getPrompt(prompt))).toContain("C-0058");
  });

  test("is offered their own ids and no others", async () => {
    const own = [...api.records.orders.values()].filter((order) => order.customerId === "C-0017");
    expect((await suggest(customer, "")).values).toEqual(own.map(({ id }) => id).sort());
  });
});

test.each([
  ["", 0],
  ["24", 100],
  [" #247", 10],
  ["o-2476", 1],
  ["../", 0],
])("completing %j gives all %i matches, and never a cut list", async (typed, total) => {
  expect(await suggest(staff, typed)).toMatchObject({ total, hasMore: false });
});
