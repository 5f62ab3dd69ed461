import { EventEmitter, once } from "node:events";
import type { Client, ProgressNotificationParams } from "@modelcontextprotocol/client";
import { callTool, launchServer, need } from "#lib/exercise";
import { sortedJson } from "#lib/patterns/json";
import { textOf } from "#lib/patterns/results";
import { startShopApi } from "#lib/shop/api";

const TOOL = "sum_sales";
const PAGE_SIZE = 100;
const HANG_UP_SECONDS = 10;

export async function check(file: string): Promise<void> {
  const api = new EventEmitter();
  let holding = false;
  let laterRequests = 0;
  await using shop = await startShopApi(async (request, answer) => {
    if (!holding || !request.url.includes("cursor=")) return answer();
    if (laterRequests++ === 0) {
      api.emit("held");
      await once(request.signal, "abort");
      api.emit("hung up");
    }
    return answer();
  });
  // With so long a timeout, only the cancellation can close a held request.
  await using client = await launchServer(file, { ...shop.env, SHOP_API_TIMEOUT_MS: "600000" });

  const reports: ProgressNotificationParams[] = [];
  client.setNotificationHandler(
    "notifications/progress",
    ({ params }) => void reports.push(params),
  );
  let malformed = false;
  client.onerror = () => (malformed = true);

  const delivered = [...shop.records.orders.values()].filter((o) => o.status === "delivered");
  const cents = delivered.reduce((sum, order) => sum + order.totalCents, 0);
  const wanted = sortedJson({ orders: delivered.length, cents });
  const result = await callTool(client, TOOL, {});
  need(
    sortedJson(result.structuredContent) === wanted,
    `Follow next_cursor to the last page. Expected ${wanted}, and got: ${textOf(result)}`,
  );
  need(reports.length === 0 && !malformed, "Send no progress to a call that has no token.");

  for (const progressToken of ["sales", 0]) {
    reports.length = 0;
    await client.callTool({ name: TOOL, arguments: {}, _meta: { progressToken } });
    needProgress(reports, progressToken, delivered.length);
  }

  holding = true;
  await needHangUp(client, api);
  // A round trip gives a loop that carried on the time to show itself.
  await client.listTools();
  need(laterRequests === 1, "After the cancellation, your tool asked for another page.");
}

function needProgress(
  reports: ProgressNotificationParams[],
  token: string | number,
  orders: number,
): void {
  need(
    reports.length > 0 && reports.every(({ progressToken }) => progressToken === token),
    `A call with the token ${JSON.stringify(token)} got no progress that carries that token.`,
  );
  const wanted = Array.from(
    { length: Math.ceil(orders / PAGE_SIZE) },
    (_, page) => `${Math.min((page + 1) * PAGE_SIZE, orders)}/${orders}`,
  ).join(" ");
  const got = reports.map(({ progress, total }) => `${progress}/${total}`).join(" ");
  need(got === wanted, `Report orders read and total after each page: ${wanted}. Got: ${got}`);
}

async function needHangUp(client: Client, api: EventEmitter): Promise<void> {
  const user = new AbortController();
  const call = client.callTool({ name: TOOL, arguments: {} }, { signal: user.signal });
  await Promise.race([once(api, "held"), call]);

  const hungUp = once(api, "hung up", { signal: AbortSignal.timeout(HANG_UP_SECONDS * 1000) });
  user.abort();
  need(
    await hungUp.catch(() => false),
    "The call was cancelled, but its request to the API stayed open. Pass the signal to send.",
  );
}
