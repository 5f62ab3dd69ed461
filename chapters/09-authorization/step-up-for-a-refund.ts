// A refund needs a scope that the first token lacks. Staff step up and get it, unless their host
// registered for less; a customer does not. A tool that was given no scope is refused to everyone.
import {
  type CallToolResult,
  type FetchLike,
  extractWWWAuthenticateParams,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { ALL_SCOPES, HOST } from "#lib/auth/demo/accounts";
import { bareCall } from "#lib/auth/demo/bare-call";
import { approveInBrowser } from "#lib/auth/demo/browser";
import { HostAuth } from "#lib/auth/host-auth";
import { startProtectedShop } from "#lib/auth/demo/protected-shop";
import { signIn, tokenFor } from "#lib/auth/demo/sign-in";
import { connect } from "#lib/connect";
import { textOf } from "#lib/patterns/results";

await using shop = await startProtectedShop({
  extend: (server) => server.registerTool("close_account", {}, () => ({ content: [] })),
});

const printChallenges: FetchLike = async (url, init) => {
  const response = await fetch(url, init);
  const { error, scope } = extractWWWAuthenticateParams(response);
  if (error) console.log(`  challenge: ${response.status} ${error}, scope ${scope}`);
  return response;
};

async function refundAs(account: string, host: HostAuth): Promise<void> {
  await signIn(shop.url, account, { host });
  console.log(`  granted: ${host.tokens()?.scope}`);
  const transport = new StreamableHTTPClientTransport(shop.url, {
    authProvider: host,
    fetch: printChallenges,
  });
  await using client = await connect(transport, { capabilities: { elicitation: { form: {} } } });
  client.setRequestHandler("elicitation/create", ({ params }) => {
    console.log(`  asked: ${params.message}`);
    return { action: "accept", content: { confirm: true } };
  });

  // It steps up once. A second refusal is final, or the user would be asked for ever.
  async function withStepUp(call: () => Promise<CallToolResult>): Promise<CallToolResult> {
    try {
      return await call();
    } catch (error) {
      if (!(error instanceof UnauthorizedError)) throw error;
      await transport.finishAuth(await host.askUser((url) => approveInBrowser(url, account)));
      console.log(`  granted: ${host.tokens()?.scope}`);
      return call();
    }
  }

  const before = shop.api.records.refunds.length;
  const refund = { order_id: "O-2476", amount: "12.50", reason: "Chipped lid" };
  const outcome = await withStepUp(() =>
    client.callTool({ name: "issue_refund", arguments: refund }),
  ).then(textOf, String);
  console.log(`  outcome: ${outcome}`);
  console.log(`  refunds paid: ${shop.api.records.refunds.length - before}\n`);
}

const registered = { client: { client_id: HOST.id, issuer: shop.auth.issuer } };
console.log("Staff");
await refundAs("maya", new HostAuth(registered));
console.log("A customer");
await refundAs("customer-17", new HostAuth(registered));
console.log("Staff, on a host that registered dynamically");
await refundAs("maya", new HostAuth());

const everyScope = await tokenFor(shop.url, "maya", ALL_SCOPES.join(" "));
console.log(
  `close_account, with every scope: ${await bareCall(shop.url, everyScope, "close_account")}`,
);
