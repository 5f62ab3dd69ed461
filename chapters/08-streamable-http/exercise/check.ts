import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { type Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { connect } from "#lib/connect";
import { importFunction, need, NotYet } from "#lib/exercise";
import { serveOnLoopback } from "#lib/loopback";
import { rawRequest } from "#lib/raw-request";
import { createHttpApp } from "#lib/server/http";
import { createServices } from "#lib/server/services";
import { startShopApi } from "#lib/shop/api";
import { messageOf } from "#lib/patterns/text";

const PATIENCE_MS = 10_000;
const STOCK = { name: "check_stock", arguments: { product: "casserole" } };
const ORDER = { name: "get_order_status", arguments: { order_id: "O-2476" } };
const META = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": {},
};

const OTHER_METHODS = [
  "prompts/get",
  "prompts/list",
  "resources/list",
  "resources/templates/list",
  "completion/complete",
  "subscriptions/listen",
  "tasks/get",
  "initialize",
  "tools/export",
];

type Forbidden = [method: string, name: string, params: object];

/** What the check can see and do behind the gateway. */
class BehindTheGateway extends EventEmitter {
  serverRequests = 0;
  /** The API never answers a request whose URL holds this. */
  hangsOn: string | undefined;
}

export async function check(file: string): Promise<void> {
  const gateway = await importFunction(file, "gateway");
  const behind = new BehindTheGateway();

  await using api = await startShopApi(async (request, answer) => {
    if (behind.hangsOn && request.url.includes(behind.hangsOn)) {
      behind.emit("hanging");
      await once(request.signal, "abort");
      behind.emit("cancelled");
    }
    return answer();
  });
  const app = createHttpApp(createServices({ ...api.env, SHOP_API_TIMEOUT_MS: "60000" }));
  await using server = await serveOnLoopback({
    fetch(request) {
      behind.serverRequests++;
      return app.fetch(request);
    },
  });

  let fault: string | undefined;
  await using front = await serveOnLoopback({
    async fetch(request) {
      try {
        const response = await gateway(request, `${server.url}/mcp`);
        if (response instanceof Response) return response;
        fault ??= "Your gateway must return a Response.";
      } catch (error) {
        if (!request.signal.aborted) fault ??= `Your gateway threw: ${messageOf(error)}`;
      }
      return new Response(null, { status: 500 });
    },
  });

  try {
    await using client = await checkAllowed(front.url);
    await checkRefused(front.url, behind);
    await checkBodyUnread((request) => gateway(request, `${server.url}/mcp`));
    await checkStreams(client, behind);
  } catch (error) {
    throw fault ? new NotYet(fault) : error;
  }
}

async function checkAllowed(url: string): Promise<Client & AsyncDisposable> {
  const failed = (what: string) => (error: unknown) => {
    throw new NotYet(
      `${what} did not get through. Allow it, and pass on MCP-Protocol-Version, Mcp-Method and ` +
        `Mcp-Name. The client said: ${messageOf(error)}`,
    );
  };
  const client = await connect(new StreamableHTTPClientTransport(new URL(url)), {
    versionNegotiation: { mode: { pin: "2026-07-28" }, probe: { timeoutMs: PATIENCE_MS } },
  }).catch(failed("server/discover"));

  const options = { timeout: PATIENCE_MS };
  await client.listTools(undefined, options).catch(failed("tools/list"));
  for (const call of [STOCK, { name: "recount_stock", arguments: {} }]) {
    const result = await client.callTool(call, options).catch(failed(call.name));
    need(!result.isError, `${call.name} failed behind your gateway. Send the body on unchanged.`);
  }
  return client;
}

async function checkRefused(url: string, behind: BehindTheGateway): Promise<void> {
  const post = (method: string, params: object, headers: object): Promise<Response> =>
    fetch(url, {
      method: "POST",
      headers: withoutEmpty({
        Accept: "application/json, text/event-stream",
        "Content-Type": "application/json",
        "MCP-Protocol-Version": "2026-07-28",
        "Mcp-Method": method,
        ...headers,
      }),
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
    });

  const uri = "shop://orders/O-2476";
  const forbidden: Forbidden[] = [
    ["tools/call", ORDER.name, ORDER],
    ["tools/call", `=?base64?${btoa(ORDER.name)}?=`, ORDER],
    ["tools/call", "quote_refund", { ...ORDER, name: "quote_refund" }],
    ["tools/call", "find_orders", { name: "find_orders" }],
    ["tools/call", "issue_refund", { name: "issue_refund" }],
    // The server may gain tools and methods.
    ...["order_stock", "check_stock_orders", "orders_recount_stock"].map((name): Forbidden => [
      "tools/call",
      name,
      { name },
    ]),
    ["resources/read", uri, { uri }],
    ["prompts/get", "draft_reply", { name: "draft_reply" }],
    ...OTHER_METHODS.map((method): Forbidden => [method, STOCK.name, { name: STOCK.name }]),
  ];
  for (const [method, name, params] of forbidden) {
    const before = behind.serverRequests;
    const { status } = await post(method, { ...params, _meta: META }, { "Mcp-Name": name });
    need(
      status === 403 && behind.serverRequests === before,
      `${method} with Mcp-Name ${name} must get 403 from your gateway, and not reach the server.`,
    );
  }

  // An empty value leaves the header out.
  for (const revision of [
    "2025-11-25",
    "2025-06-18",
    "2025-03-26",
    "2024-11-05",
    "",
    "2026-07-28",
  ]) {
    for (const method of ["tools/call", "tools/list", "server/discover", ""]) {
      const headers = {
        "MCP-Protocol-Version": revision,
        "Mcp-Method": method,
        "Mcp-Name": STOCK.name,
      };
      const reply = await (await post("tools/call", ORDER, headers)).text();
      need(
        !reply.includes("tracking_number"),
        `A request with ${revision || "no MCP-Protocol-Version"} and ${method || "no Mcp-Method"} ` +
          "in its headers had get_order_status in its body, and got the order. At which revision " +
          "does the server compare the two?",
      );
    }
  }

  const foreign = { "Mcp-Name": STOCK.name, Origin: "https://recipes.example" };
  const { status } = await post("tools/call", { ...STOCK, _meta: META }, foreign);
  need(status === 403, `A foreign Origin got ${status}, not 403. Pass Origin on to the server.`);
}

function withoutEmpty(headers: Record<string, string>): [string, string][] {
  return Object.entries(headers).filter(([, value]) => value !== "");
}

async function checkBodyUnread(gateway: (request: Request) => unknown): Promise<void> {
  const { url, headers, body: sent } = rawRequest("http://127.0.0.1/mcp", "tools/call", ORDER);
  const bytes = new Uint8Array(await new Response(sent).arrayBuffer());
  let read = false;
  const body = new ReadableStream(
    {
      pull(stream) {
        read = true;
        stream.enqueue(bytes);
        stream.close();
      },
    },
    { highWaterMark: 0 },
  );
  await gateway(new Request(url, { method: "POST", headers, body, duplex: "half" }));
  need(!read, "Your gateway read a body before it refused it. Decide from the headers alone.");
}

async function checkStreams(client: Client, behind: BehindTheGateway): Promise<void> {
  const happens = (event: string): Promise<boolean> =>
    Promise.race([once(behind, event).then(() => true), sleep(PATIENCE_MS, false, { ref: false })]);

  // A plain JSON reply has no stream to close yet, so only the signal can carry the hang-up.
  behind.hangsOn = "/stock?";
  const tablet = new AbortController();
  const hanging = happens("hanging");
  client.callTool(STOCK, { signal: tablet.signal }).catch(() => {});
  need(await hanging, "check_stock did not reach the shop's API. Send every call on.");
  const cancelled = happens("cancelled");
  tablet.abort();
  need(await cancelled, "A tablet hung up, but the call went on. Give fetch request.signal.");

  behind.hangsOn = "/shelves/2";
  const progress = happens("progress");
  const onprogress = (): void => void behind.emit("progress");
  client.callTool({ name: "recount_stock", arguments: {} }, { onprogress }).catch(() => {});
  need(await progress, "No progress arrived during a recount. Return reply.body, unread.");
}
