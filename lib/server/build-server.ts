// The finished shop server.
import { type CacheHint, McpServer, type ServerOptions } from "@modelcontextprotocol/server";
import { confirmationState } from "../patterns/confirm.ts";
import { limitRate } from "../patterns/rate-limit.ts";
import { ShopClient } from "../shop/client.ts";
import type { ShopConnection } from "../shop/connection.ts";
import { registerDraftReply } from "./prompts/draft-reply.ts";
import { registerOrders } from "./resources/orders.ts";
import { registerPolicies } from "./resources/policies.ts";
import { registerReturnsForm } from "./resources/returns-form.ts";
import { offerSubscriptions, registerStock } from "./resources/stock.ts";
import type { Services } from "./services.ts";
import { registerCheckStock } from "./tools/check-stock.ts";
import { registerFindOrders } from "./tools/find-orders.ts";
import { registerGetOrderStatus } from "./tools/get-order-status.ts";
import { registerIssueRefund } from "./tools/issue-refund.ts";
import { registerQuoteRefund } from "./tools/quote-refund.ts";
import { registerRecountStock } from "./tools/recount-stock.ts";

/** Whom the server is serving. A caller with no `customerId` is staff, and sees every order. */
export interface Caller {
  id: string;
  customerId?: string;
}

/** With no login, everyone is this one caller. */
export const ANYONE: Caller = { id: "staff" };

// The lists change only with a release. They are private, as a list can depend on who is asking.
const LIST_HINT: CacheHint = { ttlMs: 300_000, cacheScope: "private" };

export function buildServer(
  services: Services,
  caller: Caller = ANYONE,
  options: ServerOptions = {},
): McpServer {
  // A caller who has signed in gets a share of the API's slots. ANYONE has no one to share with.
  const send: ShopConnection = (request) =>
    services.shop(caller === ANYONE ? request : { ...request, caller: caller.id });
  const shop = new ShopClient(send, caller.customerId);
  const state = confirmationState(services.stateKey, caller.id);
  const server = new McpServer(
    { name: "fernhill-shop", version: "1.0.0" },
    {
      ...options,
      requestState: state,
      cacheHints: {
        "tools/list": LIST_HINT,
        "prompts/list": LIST_HINT,
        "resources/list": LIST_HINT,
        "resources/templates/list": LIST_HINT,
      },
    },
  );

  limitRate(server, () => services.rateLimiter(caller.id));
  registerGetOrderStatus(server, shop);
  registerFindOrders(server, shop);
  registerCheckStock(server, shop);
  registerQuoteRefund(server, shop);
  registerIssueRefund(server, shop, state);
  registerRecountStock(server, shop);
  registerPolicies(server, shop);
  registerOrders(server, shop);
  registerStock(server, shop);
  registerReturnsForm(server, shop);
  registerDraftReply(server, shop);
  offerSubscriptions(server);
  return server;
}
