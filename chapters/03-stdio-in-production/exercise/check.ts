import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "@modelcontextprotocol/client";
import { z } from "zod";
import type { Answer } from "#lib/doctor/channel";
import type { Finding } from "#lib/doctor/report";
import { DISCOVER } from "#lib/doctor/revisions";
import { ServerProcess } from "#lib/doctor/server-process";
import { callTool, launchServer, need } from "#lib/exercise";
import { tsCommand } from "#lib/launch";
import { tryParseJson } from "#lib/patterns/json";
import { textOf } from "#lib/patterns/results";
import { startShopApi } from "#lib/shop/api";

const TOOL = "get_stock_level";
/** The task's 5 s, and some for a busy machine. */
const WAIT_SECONDS = 8;
const [SOUND, SILENT, STALLED, UNKNOWN] = ["K-101", "K-102", "K-103", "K-999"];
const Stock = z.object({ in_stock: z.number() });

export async function check(file: string): Promise<void> {
  const asked = { times: 0 };
  await using api = await startShopApi((request, answer) => {
    if (request.url.endsWith(SILENT)) return new Promise(() => {});
    if (request.url.endsWith(STALLED)) return halfAnAnswer();
    asked.times++;
    return answer();
  });
  const env = { ...api.env, STOCK_CACHE_MS: "100" };
  // One copy of the server runs with no SDK client, which would hide what is on stdout.
  await using raw = await ServerProcess.start({ ...tsCommand(file), env }, 30);
  await using client = await launchServer(file, env);

  await raw.request(DISCOVER.method, DISCOVER.params);
  for (const sku of [SOUND, UNKNOWN]) await callRaw(raw, sku);
  needCleanStdout(raw.stdoutFaults);

  const product = api.records.products.find(({ sku }) => sku === SOUND);
  if (!product) throw new Error(`The shop has no ${SOUND}.`);
  const isCurrent = async (): Promise<boolean> => {
    const before = asked.times;
    const result = await callTool(client, TOOL, { sku: SOUND });
    need(
      !result.isError || asked.times > before,
      `For ${SOUND}, your tool failed before it asked the API. A signal stays aborted once it ` +
        "has fired, so make a new one for each request.",
    );
    const stock = Stock.safeParse(tryParseJson(textOf(result))).data;
    need(stock, `For ${SOUND}, return JSON with the API's in_stock.`);
    return stock.in_stock === product.inStock;
  };
  const checkCache = async (): Promise<void> => {
    product.inStock++;
    for (let tries = 0; !(await isCurrent()); tries++) {
      need(
        tries < 50,
        `The stock of ${SOUND} changed, and your cache never lets go of the old figure.`,
      );
      await sleep(100);
    }
  };
  need(await isCurrent(), `For ${SOUND}, return JSON with the API's in_stock.`);

  // These all wait, so they run together. The advice comes in this order.
  const outcomes = await Promise.allSettled([
    checkAlone(raw),
    needError(
      callStuck(client, SILENT),
      "While another call ran, the API never answered",
      "Give each request a timer of its own.",
    ),
    needError(
      callStuck(client, STALLED),
      "The API sent its headers and never finished the body",
      "Keep the timeout running until the body has been read.",
    ),
    checkCache(),
  ]);
  for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  // One call's timeout must not spoil the next call.
  await checkCache();
}

function halfAnAnswer(): Response {
  const body = new ReadableStream({ start: (stream) => stream.enqueue(Buffer.from('{"sku":')) });
  return new Response(body, { headers: { "Content-Type": "application/json" } });
}

/** One stuck call, and then the end of the input, with all of stdout in view. */
async function checkAlone(server: ServerProcess): Promise<void> {
  try {
    await needError(
      callRaw(server, SILENT).then(
        (answer) => answer.kind !== "result" || answer.result.isError === true,
      ),
      "The API never answered",
      "Give the request a timeout of under 5 s.",
    );
    need(
      server.responsive,
      "The API never answered, and your server crashed. Catch the timeout's error.",
    );
    const { level } = await server.checkShutdown(WAIT_SECONDS);
    need(
      level !== "failure",
      `Your server was still running ${WAIT_SECONDS} s after its input ended. Look for a timer, ` +
        "or a request to the API that was never aborted.",
    );
  } finally {
    needCleanStdout(await server.stop());
  }
}

function callStuck(client: Client, sku: string): Promise<boolean> {
  return client.callTool({ name: TOOL, arguments: { sku } }).then(
    ({ isError }) => isError === true,
    () => false,
  );
}

async function needError(isError: Promise<boolean>, what: string, fix: string): Promise<void> {
  const outcome = await Promise.race([isError, sleep(WAIT_SECONDS * 1000, "late", { ref: false })]);
  need(
    outcome !== "late",
    `${what}, and your tool was still waiting after ${WAIT_SECONDS} s. ${fix}`,
  );
  need(outcome, `${what}, and your tool did not return an error.`);
}

function callRaw(server: ServerProcess, sku: string): Promise<Answer> {
  return server.request("tools/call", { ...DISCOVER.params, name: TOOL, arguments: { sku } });
}

function needCleanStdout([fault]: Finding[]): void {
  need(!fault, `Your server spoils its stdout. ${fault?.message} Seen: "${fault?.evidence[0]}"`);
}
