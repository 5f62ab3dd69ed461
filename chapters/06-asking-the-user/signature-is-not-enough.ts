// A tool signs its state, and checks nothing else. A yes to 5.00 then pays 50.00.
import { randomBytes, randomUUID } from "node:crypto";
import { isInputRequiredResult } from "@modelcontextprotocol/client";
import {
  acceptedContent,
  createRequestStateCodec,
  inputRequired,
  McpServer,
} from "@modelcontextprotocol/server";
import { z } from "zod";
import { CAN_ASK } from "#lib/connect";
import { connectInProcess } from "#lib/in-process";
import { textOf } from "#lib/patterns/results";
import { Amount } from "#lib/server/inputs";
import { startShopApi } from "#lib/shop/api";
import { ShopClient } from "#lib/shop/client";
import { connectToShop } from "#lib/shop/connection";

await using api = await startShopApi();
const shop = new ShopClient(connectToShop(api));
const state = createRequestStateCodec({ key: randomBytes(32) });
const Confirmation = z.object({ confirm: z.boolean() });

function buildServer(): McpServer {
  const server = new McpServer(
    { name: "shop-trusting", version: "0.1.0" },
    { requestState: state },
  );
  const inputSchema = z.object({ amount: Amount });
  server.registerTool("refund", { inputSchema }, async ({ amount }, ctx) => {
    // The fault: it pays on any yes, and never looks at the state that it signed.
    if (acceptedContent(ctx.mcpReq.inputResponses, "refund", Confirmation)?.confirm) {
      const refund = { order_id: "O-2476", amount, reason: "late" };
      const paid = await shop.createRefund(refund, randomUUID());
      return { content: [{ type: "text", text: `paid ${paid.amount}` }] };
    }
    const message = `Refund ${amount}?`;
    return inputRequired({
      inputRequests: { refund: inputRequired.elicit({ message, requestedSchema: Confirmation }) },
      requestState: await state.mint({ amount }),
    });
  });
  return server;
}

await using client = await connectInProcess(buildServer, CAN_ASK);

// With allowInputRequired, callTool sends one round, and returns the question unanswered.
const call = { name: "refund", arguments: { amount: "5.00" } };
const asked = await client.callTool(call, { allowInputRequired: true });
if (!isInputRequiredResult(asked)) throw new Error("Expected a question.");

// The second round is the same call, with the answer and the state.
const yes = {
  ...call,
  inputResponses: { refund: { action: "accept", content: { confirm: true } } },
  requestState: asked.requestState,
};

// This SDK's state is a version, a body and a signature, with dots between them.
const body = Buffer.from(yes.requestState?.split(".")[1] ?? "", "base64url").toString();
const readable = z.object({ p: z.unknown() }).parse(JSON.parse(body)).p;
console.log(`read without the key: ${JSON.stringify(readable)}`);

const larger = { ...yes, arguments: { amount: "50.00" } };
console.log(`another amount: ${textOf(await client.callTool(larger))}`);
const stateless = { ...yes, requestState: undefined };
console.log(`no state at all: ${textOf(await client.callTool(stateless))}`);
