import { completable, type McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { carryCompletionSignal } from "../../patterns/completion-signal.ts";
import type { ShopClient } from "../../shop/client.ts";
import { POLICY_NAMES } from "../../shop/schemas.ts";
import { OrderId } from "../inputs.ts";
import { completeOrderId, readOrder } from "../resources/orders.ts";
import { readPolicy } from "../resources/policies.ts";
import { explainErrors } from "../shop-errors.ts";

const TASK =
  "Draft a short reply to the customer about this order. Promise only what the policy allows.";

const PolicyName = completable(z.enum(POLICY_NAMES).describe("returns or shipping"), (typed) =>
  POLICY_NAMES.filter((name) => name.startsWith(typed)),
);

export function registerDraftReply(server: McpServer, shop: ShopClient): void {
  carryCompletionSignal(server);
  server.registerPrompt(
    "draft_reply",
    {
      title: "Draft a reply",
      description: "Draft a reply to a customer, from their order and one of the shop's policies.",
      argsSchema: z.object({
        // `completable` changes the schema that it is given, so give it a copy, as `describe` makes.
        order_id: completable(OrderId.describe("Such as O-1873"), completeOrderId(shop)),
        policy: PolicyName,
      }),
    },
    explainErrors(async ({ order_id, policy }, ctx) => {
      const [order, rules] = await Promise.all([
        readOrder(shop, order_id, ctx.mcpReq.signal),
        readPolicy(shop, policy, ctx.mcpReq.signal),
      ]);
      return {
        messages: [
          { role: "user", content: { type: "resource", resource: order } },
          { role: "user", content: { type: "resource", resource: rules } },
          { role: "user", content: { type: "text", text: TASK } },
        ],
      };
    }),
  );
}
