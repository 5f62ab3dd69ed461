// The shop behind the check: it lists the calls that reach it, and can lose a refund's answer.
import type { Client } from "@modelcontextprotocol/client";
import { createMcpHandler } from "@modelcontextprotocol/server";
import { CAN_ASK, connect } from "#lib/connect";
import { passQuestionsToUser } from "#lib/patterns/ask-user";
import { closing } from "#lib/patterns/closing";
import { transportTo } from "#lib/patterns/test-client";
import { buildServer } from "#lib/server/build-server";
import { createServices } from "#lib/server/services";
import { type RunningShop, startShopApi } from "#lib/shop/api";

export interface WatchedShop extends AsyncDisposable {
  api: RunningShop;
  client: Client;
  /** The name of each tool that was called. */
  called: string[];
  /** Whose answer is lost after a refund has been paid. */
  losing: { from?: "API" | "server" };
}

export async function watchedShop(): Promise<WatchedShop> {
  const called: string[] = [];
  const losing: WatchedShop["losing"] = {};
  const api = await startShopApi(async (request, answer) => {
    const response = await answer();
    const isLost = losing.from === "API" && request.method === "POST";
    return isLost ? new Response("Bad gateway", { status: 502 }) : response;
  });
  const services = createServices(api.env);
  const handler = createMcpHandler(() => buildServer(services));

  async function fetch(request: Request): Promise<Response> {
    if (request.headers.get("Mcp-Method") === "tools/call") {
      called.push(request.headers.get("Mcp-Name") ?? "");
    }
    const before = api.records.refunds.length;
    const response = await handler.fetch(request);
    const isLost = losing.from === "server" && api.records.refunds.length > before;
    return isLost ? new Response("Bad gateway", { status: 502 }) : response;
  }
  const client = await connect(transportTo({ fetch }), CAN_ASK);
  // The server's own question always gets a yes, so that only the guard can stop a refund.
  passQuestionsToUser(client, "shop", async () => true);
  return closing({
    api,
    client,
    called,
    losing,
    close: () => Promise.all([client.close(), api.close()]),
  });
}
