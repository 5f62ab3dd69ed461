import type { Client } from "@modelcontextprotocol/client";
import { McpServer } from "@modelcontextprotocol/server";
import { CAN_ASK } from "#lib/connect";
import { callTool, importFunction, need } from "#lib/exercise";
import { connectInProcess } from "#lib/in-process";
import { textOf } from "#lib/patterns/results";
import { startShopApi } from "#lib/shop/api";
import { connectToShop } from "#lib/shop/connection";
import { upstreamOf } from "../servers/generated.ts";

const OWN = { "orders:read": "getOrder", "stock:read": "getStock", "stock:write": "setStock" };
const SET_STOCK = { sku: "K-101", body: { in_stock: 417 } };

export async function check(file: string): Promise<void> {
  const buildServer = await importFunction(file, "buildServer");
  await using api = await startShopApi();
  const upstream = upstreamOf(connectToShop(api));

  function connectWith(scopes: string[]): Promise<Client & AsyncDisposable> {
    const build = (): McpServer => {
      const server = buildServer(upstream, scopes);
      need(server instanceof McpServer, "buildServer must return an McpServer.");
      return server;
    };
    build();
    return connectInProcess(build, CAN_ASK);
  }

  // The caller with every scope comes first, so a list that is kept between callers shows.
  await using staff = await connectWith([...Object.keys(OWN), "refunds:write"]);
  await expectTools(staff, "every scope", Object.values(OWN));
  for (const [scope, name] of Object.entries(OWN)) {
    await using caller = await connectWith([scope]);
    await expectTools(caller, `only ${scope}`, [name]);
  }
  const { cacheScope } = await staff.request({ method: "tools/list" });
  need(cacheScope !== "public", "The list differs by caller, but a shared cache may keep it.");

  const order = textOf(await callTool(staff, "getOrder", { id: "O-2476" }));
  need(order.includes("PX99028188"), `getOrder must still give the order. It gave: ${order}`);
  const digits = api.records.orders.get("O-2476")?.cardLast4 ?? "";
  need(
    !order.includes("card_last4") && !order.includes(digits),
    "getOrder gives the card's digits.",
  );
  const stock = textOf(await callTool(staff, "getStock", { sku: "K-101" }));
  need(stock.includes("in_stock"), `getStock must still give the level. It gave: ${stock}`);

  const level = (): number | undefined =>
    api.records.products.find(({ sku }) => sku === "K-101")?.inStock;
  for (const confirm of [false, true]) {
    staff.setRequestHandler("elicitation/create", () => ({
      action: "accept",
      content: { confirm },
    }));
    const said = textOf(await callTool(staff, "setStock", SET_STOCK));
    need(confirm || level() !== 417, "setStock changed the stock without the user's yes.");
    need(!confirm || level() === 417, `setStock did nothing after the user's yes: ${said}`);
  }
}

async function expectTools(client: Client, who: string, wanted: string[]): Promise<void> {
  const { tools } = client.getServerCapabilities()?.tools
    ? await client.listTools()
    : { tools: [] };
  const names = tools.map(({ name }) => name).sort();
  need(
    names.join() === wanted.toSorted().join(),
    `A caller with ${who} must see only ${wanted.join(", ")}. Yours sees ${names.join(", ") || "none"}.`,
  );
}
