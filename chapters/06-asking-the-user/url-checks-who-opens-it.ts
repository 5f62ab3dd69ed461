// A card number must not pass through the client, so the tool asks with a URL. Three people open
// it, and the page takes a card only from the one who was asked.
import { randomBytes, randomUUID } from "node:crypto";
import {
  createRequestStateCodec,
  inputRequired,
  inputResponse,
  McpServer,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { connectInProcess } from "#lib/in-process";
import { textOf } from "#lib/patterns/results";
import { maskErrors, ToolError } from "#lib/patterns/mask-errors";
import { cardPage, type CardRequest } from "./servers/card-page.ts";

const SITE = "https://shop.example";
const requests = new Map<string, CardRequest>();
const key = randomBytes(32);

function buildServer(customerId: string): McpServer {
  const state = createRequestStateCodec<string>({ key, bind: () => customerId });
  const server = new McpServer({ name: "shop-cards", version: "0.1.0" }, { requestState: state });
  server.registerTool(
    "replace_card",
    { description: "Let the customer give a new card for their refunds." },
    maskErrors(async (ctx: ServerContext) => {
      const answer = inputResponse(ctx.mcpReq.inputResponses, "card");
      if (answer.kind === "elicit" && answer.action !== "accept") {
        throw new ToolError("The user did not open the page. Do not ask again.");
      }
      // "accept" means only that the user agreed to open the URL. The page says whether it is done.
      const id = ctx.mcpReq.requestState<string>() ?? randomUUID();
      const request = requests.get(id) ?? { customerId };
      if (request.last4) return { content: [{ type: "text", text: `Ends in ${request.last4}.` }] };

      requests.set(id, request);
      const page = { message: "Give the shop your new card.", url: `${SITE}/cards/${id}` };
      return inputRequired({
        inputRequests: { card: inputRequired.elicitUrl(page) },
        requestState: await state.mint(id, ctx),
      });
    }),
  );
  return server;
}

// Each visitor's browser is played in process. Two of them have signed in to the shop's site.
const visitors = [
  { who: "someone not signed in", session: "" },
  { who: "C-0058, who was sent the link", session: randomUUID(), customerId: "C-0058" },
  { who: "C-0017, who was asked", session: randomUUID(), customerId: "C-0017" },
];
const sessions = new Map(
  visitors.flatMap((v) => (v.customerId ? [[v.session, v.customerId]] : [])),
);
const site = cardPage(requests, sessions);

await using client = await connectInProcess(() => buildServer("C-0017"), {
  capabilities: { elicitation: { url: {} } },
});
client.setRequestHandler("elicitation/create", async ({ params }) => {
  const visitor = visitors.shift();
  if (params.mode !== "url" || !visitor) return { action: "cancel" };

  console.log(`asked to open a page at: ${new URL(params.url).host}`);
  const response = await site.request(params.url, {
    method: "POST",
    headers: { Cookie: `session=${visitor.session}`, Origin: SITE },
    body: new URLSearchParams({ card: "4242424242424242" }),
  });
  console.log(`  ${visitor.who}: ${response.status} ${await response.text()}`);
  return { action: "accept" };
});

console.log(`the client gets: ${textOf(await client.callTool({ name: "replace_card" }))}`);
