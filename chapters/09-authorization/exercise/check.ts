import { mock } from "node:test";
import {
  extractWWWAuthenticateParams,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { z } from "zod";
import {
  type AuthorizationServer,
  startAuthorizationServer,
} from "#lib/auth/demo/authorization-server";
import { bareRequest } from "#lib/auth/demo/bare-call";
import { findKeys } from "#lib/patterns/find-keys";
import { machineToken } from "#lib/auth/demo/machine-token";
import { serveResource } from "#lib/auth/demo/protected-shop";
import { connectAs, signIn, tokenFor } from "#lib/auth/demo/sign-in";
import { connect } from "#lib/connect";
import { callTool, importFunction, need, NotYet } from "#lib/exercise";
import { tryParseJson } from "#lib/patterns/json";
import type { App } from "#lib/loopback";
import { textOf } from "#lib/patterns/results";
import { messageOf } from "#lib/patterns/text";

const BOTH_SCOPES = "stock:read stock:count";
const Metadata = z.object({ resource: z.string(), authorization_servers: z.array(z.string()) });
const Count = z.object({ units: z.number(), counted_by: z.string() });

export async function check(file: string): Promise<void> {
  mock.timers.enable({ apis: ["Date"], now: Date.now() });
  await using auth = await startAuthorizationServer();
  await using warehouse = await serveResource(auth, (resource) => loadApp(file, resource, auth));

  await checkDiscovery(warehouse.resource, auth.issuer);
  await checkScopes(warehouse.resource);
  await checkWhoCounted(warehouse.resource);
  await checkBadTokens(warehouse.resource, auth);
}

async function loadApp(file: string, resource: URL, { issuer }: AuthorizationServer): Promise<App> {
  const createApp = await importFunction(file, "createApp");
  const app = await createApp({ resource, issuer, keysUrl: await findKeys(issuer) });
  need(typeof app === "function", "createApp must return a function from a request to a response.");
  return {
    async fetch(request) {
      const response: unknown = await Reflect.apply(app, undefined, [request]);
      return response instanceof Response ? response : new Response(null, { status: 500 });
    },
  };
}

async function checkDiscovery(url: URL, issuer: string): Promise<void> {
  const refused = await bareRequest(url, undefined, "tools/list");
  need(refused.status === 401, `With no token, your server answered ${refused.status}, not 401.`);

  const { resourceMetadataUrl: where } = extractWWWAuthenticateParams(refused);
  need(
    where?.origin === url.origin,
    "Your 401 must name this server's metadata. Give the gate a resourceMetadataUrl.",
  );
  const response = await fetch(where, { redirect: "manual" });
  need(response.ok, `GET ${where.pathname} answered ${response.status}. It needs no token.`);
  const metadata = Metadata.safeParse(tryParseJson(await response.text())).data;
  need(
    metadata?.resource === url.href && metadata.authorization_servers[0] === issuer,
    "The metadata needs resource, and the issuer in authorization_servers, both exactly as given.",
  );
}

async function checkScopes(url: URL): Promise<void> {
  const { scope } = extractWWWAuthenticateParams(await bareRequest(url, undefined, "tools/list"));
  need(scope === "stock:read", "Your 401 must ask for the scope stock:read, and for no other.");

  const authProvider = await signIn(url, "maya", { scope });
  await using client = await connect(
    new StreamableHTTPClientTransport(url, { authProvider }),
  ).catch((error: unknown) => {
    throw new NotYet(`A client with a good token could not connect: ${messageOf(error)}`);
  });
  const read = await callTool(client, "read_count", { sku: "K-101" });
  need(!read.isError, `With stock:read, read_count failed: ${textOf(read)}`);

  const refused = await bareRequest(url, authProvider.tokens()?.access_token, "tools/call", {
    name: "correct_count",
    arguments: { sku: "K-101", units: 0 },
  });
  need(
    refused.status === 403,
    `With only stock:read, correct_count answered ${refused.status}, not 403. ` +
      "Does the tool have a scopeChallenge, and does the handler get authInfo?",
  );
  const asked = extractWWWAuthenticateParams(refused).scope?.split(" ");
  need(asked?.includes("stock:count"), "The 403's challenge must name the scope stock:count.");

  const { status } = await readCount(url, await tokenFor(url, "maya", "orders:read"));
  need(status === 403, `Without stock:read, read_count answered ${status}, not 403.`);
}

async function checkWhoCounted(url: URL): Promise<void> {
  for (const [units, account] of ["tomas", "maya"].entries()) {
    await using client = await connectAs(url, account, { scope: BOTH_SCOPES });
    await callTool(client, "correct_count", { sku: "G-107", units });
    const text = textOf(await callTool(client, "read_count", { sku: "G-107" }));
    const count = Count.safeParse(tryParseJson(text)).data;
    need(
      count?.units === units && count.counted_by === account,
      `${account} counted ${units}, but read_count says ${text}. Take counted_by from the token.`,
    );
  }
}

async function checkBadTokens(url: URL, auth: AuthorizationServer): Promise<void> {
  async function needRefusal(what: string, token: string): Promise<void> {
    const { status } = await readCount(url, token);
    const hint = status === 500 ? " The verifier must throw an OAuthError." : "";
    need(status === 401, `${what} got ${status}, not 401.${hint}`);
  }

  const good = await tokenFor(url, "maya", BOTH_SCOPES);
  const foreign = await machineToken(auth, new URL("urn:shop:till"));
  const swapped = good
    .split(".")
    .with(2, foreign.split(".")[2] ?? "")
    .join(".");
  await needRefusal("A token that is not a JWT", "let-me-in");
  await needRefusal("A token with a bad signature", swapped);
  await needRefusal("A token for another server", foreign);

  // This token is right in every way but its issuer: the key and the audience are the same.
  await using twin = await startAuthorizationServer({ signingKey: auth.signingKey });
  await needRefusal("A token from another issuer", await machineToken(twin, url));

  mock.timers.tick(60 * 60 * 1000);
  await needRefusal("An expired token", good);
}

function readCount(url: URL, token: string): Promise<Response> {
  return bareRequest(url, token, "tools/call", { name: "read_count", arguments: { sku: "K-101" } });
}
