import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { DISCOVER } from "#lib/doctor/revisions";
import { ServerProcess } from "#lib/doctor/server-process";
import { callTool, launchServer, need, NotYet } from "#lib/exercise";
import { tryParseJson } from "#lib/patterns/json";
import { tsCommand } from "#lib/launch";
import { textOf } from "#lib/patterns/results";
import { type RunningShop, startShopApi } from "#lib/shop/api";

const TOOL = "get_stock_level";
const WAIT_SECONDS = 10;
const Stock = z.object({ in_stock: z.number() });

export async function check(file: string): Promise<void> {
  // The API never answers for one product.
  await using api = await startShopApi((request, answer) =>
    request.url.endsWith("/K-102") ? new Promise(() => {}) : answer(),
  );
  await using client = await launchServer(file, { ...api.env, STOCK_CACHE_MS: "100" });
  await checkStdout(file, api);

  const product = api.records.products.find(({ sku }) => sku === "K-101");
  if (!product) throw new Error("The shop has no K-101.");
  const isCurrent = async (): Promise<boolean> => {
    const result = await callTool(client, TOOL, { sku: product.sku });
    return Stock.safeParse(tryParseJson(textOf(result))).data?.in_stock === product.inStock;
  };
  need(await isCurrent(), "For K-101, return JSON with the API's in_stock.");

  const stuck = await client
    .callTool({ name: TOOL, arguments: { sku: "K-102" } }, { timeout: WAIT_SECONDS * 1000 })
    .catch(() => {
      throw new NotYet(
        `The API never answered for K-102, and nor did your tool in ${WAIT_SECONDS} s.`,
      );
    });
  need(stuck.isError, "The API never answered for K-102, but your tool reports success.");

  await isCurrent();
  product.inStock++;
  for (let tries = 0; !(await isCurrent()); tries++) {
    need(tries < 50, "The stock of K-101 changed, and your cache never lets go of the old figure.");
    await sleep(100);
  }

  await checkShutdown(file, api);
}

/** Launches the server with no SDK client, which would hide what is on stdout, and makes a call. */
async function launchAndCall(file: string, { env }: RunningShop): Promise<ServerProcess> {
  const server = await ServerProcess.start({ ...tsCommand(file), env }, 15);
  await server.request(DISCOVER.method, DISCOVER.params);
  await server.request("tools/call", {
    ...DISCOVER.params,
    name: TOOL,
    arguments: { sku: "K-101" },
  });
  return server;
}

async function checkStdout(file: string, api: RunningShop): Promise<void> {
  const [fault] = await (await launchAndCall(file, api)).stop();
  need(
    !fault,
    `A call spoils your server's stdout. ${fault?.message} Seen: "${fault?.evidence[0]}"`,
  );
}

async function checkShutdown(file: string, api: RunningShop): Promise<void> {
  const server = await launchAndCall(file, api);
  const { level } = await server.checkShutdown(WAIT_SECONDS);
  await server.stop();
  need(
    level !== "failure",
    `Your server was still running ${WAIT_SECONDS} s after its input ended.`,
  );
}
