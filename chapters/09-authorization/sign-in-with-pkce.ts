// The SDK's client signs a user in with the authorization code flow, and calls a tool. Then a code
// is presented without the verifier that belongs to it.
import {
  type FetchLike,
  OAuthError,
  StreamableHTTPClientTransport,
  UnauthorizedError,
} from "@modelcontextprotocol/client";
import { decodeJwt } from "jose";
import { HOST } from "#lib/auth/demo/accounts";
import { approveInBrowser } from "#lib/auth/demo/browser";
import { HostAuth } from "#lib/auth/host-auth";
import { startProtectedShop } from "#lib/auth/demo/protected-shop";
import { connect } from "#lib/connect";

await using shop = await startProtectedShop();

function printFields(fields: URLSearchParams): void {
  for (const [name, value] of fields) {
    const random = ["code", "code_challenge", "code_verifier", "state"].includes(name);
    shop.print(`  ${name}: ${random ? "(not shown)" : value}`);
  }
}

const printingFetch: FetchLike = async (url, init) => {
  const response = await fetch(url, init);
  shop.print(`${init?.method ?? "GET"} ${url.toString()}: ${response.status}`);
  if (init?.body instanceof URLSearchParams) printFields(init.body);
  return response;
};

async function browser(url: URL): Promise<URLSearchParams> {
  shop.print(`The browser opens ${url.origin}${url.pathname}`);
  printFields(url.searchParams);
  const answer = await approveInBrowser(url, "maya");
  console.log("The browser comes back");
  printFields(answer);
  return answer;
}

const client = { client_id: HOST.id, issuer: shop.auth.issuer };
const host = new HostAuth({ client });
const options = { authProvider: host, fetch: printingFetch };

// The first attempt meets the 401, runs discovery, and stops where the user is needed.
const first = new StreamableHTTPClientTransport(shop.url, options);
try {
  await connect(first);
} catch (error) {
  if (!(error instanceof UnauthorizedError)) throw error;
  await first.finishAuth(await host.askUser(browser));
}

// A transport starts only once, so the second attempt has a new one.
await using maya = await connect(new StreamableHTTPClientTransport(shop.url, options));
const result = await maya.callTool({ name: "get_order_status", arguments: { order_id: "O-2476" } });
console.log(`O-2476: ${result.isError ? "failed" : "found"}`);

console.log("\nThe token's claims");
const {
  iss,
  aud,
  sub,
  role,
  scope,
  exp = 0,
  iat = 0,
} = decodeJwt(host.tokens()?.access_token ?? "");
for (const [name, value] of Object.entries({ iss, aud, sub, role, scope, seconds: exp - iat })) {
  shop.print(`  ${name}: ${String(value)}`);
}

console.log("\nA real code, with another sign-in's verifier");
const other = new HostAuth({ client });
const second = new StreamableHTTPClientTransport(shop.url, { authProvider: other });
try {
  await connect(second);
} catch (error) {
  if (!(error instanceof UnauthorizedError)) throw error;
  const answer = await other.askUser((url) => approveInBrowser(url, "maya"));
  other.saveCodeVerifier(host.codeVerifier());
  await second.finishAuth(answer).catch((refusal: unknown) => {
    if (!(refusal instanceof OAuthError)) throw refusal;
    console.log(`  ${refusal.code}: ${refusal.message}`);
  });
}
