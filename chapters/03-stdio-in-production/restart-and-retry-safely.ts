// The server is killed in the middle of each call. The client restarts it, and a retry is harmless
// for a read, doubles a refund, and is harmless again with an idempotency key.
import {
  type CallToolRequestParams,
  type Client,
  SdkError,
  SdkErrorCode,
} from "@modelcontextprotocol/client";
import { connect } from "#lib/connect";
import { OneProcessTransport } from "#lib/connect-stdio";
import { tsCommand } from "#lib/launch";
import { textOf } from "#lib/patterns/results";
import { startShopApi } from "#lib/shop/api";

let client: Client | undefined;
let transport: OneProcessTransport | undefined;
let crashNext = false;

// The worst moment for a crash: the API has acted, and the server has not yet heard so.
await using api = await startShopApi(async (_request, answer) => {
  const response = await answer();
  if (crashNext && transport?.pid) process.kill(transport.pid, "SIGKILL");
  crashNext = false;
  return response;
});

async function launch(): Promise<Client> {
  const server = tsCommand(new URL("servers/refunds.ts", import.meta.url));
  transport = new OneProcessTransport({ ...server, env: api.env });
  const fresh = await connect(transport);
  fresh.onclose = () => (client = undefined);
  return fresh;
}

/** Starts the server if it is not running, and repeats a lost call at most `retries` times. */
async function call(params: CallToolRequestParams, retries: number): Promise<string> {
  client ??= await launch();
  try {
    return textOf(await client.callTool(params));
  } catch (error) {
    if (!(error instanceof SdkError) || error.code !== SdkErrorCode.ConnectionClosed) throw error;
    console.log(`  lost: ${error.message}`);
    return retries > 0
      ? call(params, retries - 1)
      : "It may have worked. Check before you repeat it.";
  }
}

async function crashDuring(
  title: string,
  params: CallToolRequestParams,
  retries: number,
): Promise<void> {
  console.log(title);
  const before = api.records.refunds.length;
  crashNext = true;
  console.log(`  outcome: ${await call(params, retries)}`);
  console.log(`  refunds made: ${api.records.refunds.length - before}`);
}

const read = { name: "get_order_status", arguments: { order_id: "O-2476" } };
const refund = { name: "issue_refund", arguments: { order_id: "O-2476", amount: "5.00" } };
const keyed = { ...refund, arguments: { ...refund.arguments, idempotency_key: "late-O-2476" } };

try {
  await crashDuring("A read, retried", read, 1);
  await crashDuring("A refund, retried", refund, 1);
  await crashDuring("A refund with an idempotency key, retried", keyed, 1);
  await crashDuring("A refund with no key, not retried", refund, 0);
} finally {
  await transport?.close();
}
