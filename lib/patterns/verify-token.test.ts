// The authorization server will not issue most of these tokens, so they are signed with its key.
import { OAuthError } from "@modelcontextprotocol/server";
import { generateKeyPair, SignJWT, UnsecuredJWT } from "jose";
import { afterAll, expect, test, vi } from "vitest";
import { serveOnLoopback } from "../loopback.ts";
import { startAuthorizationServer } from "../auth/demo/authorization-server.ts";
import { findKeys } from "./find-keys.ts";
import { createVerifier } from "./verify-token.ts";

const auth = await startAuthorizationServer();
afterAll(() => auth.close());
const resource = new URL("urn:shop:mcp");
const verifier = createVerifier(auth.issuer, await findKeys(auth.issuer), resource);

const now = Math.floor(Date.now() / 1000);
const good = { iss: auth.issuer, aud: resource.href, sub: "maya", client_id: "h", exp: now + 3600 };
const sign = (claims = {}, header = {}, key = auth.signingKey) =>
  new SignJWT({ ...good, ...claims })
    .setProtectedHeader({ alg: "ES256", typ: "at+jwt", kid: auth.signingKey.kid, ...header })
    .sign(key);

test("a token may name several audiences", async () => {
  const token = await sign({ aud: ["urn:shop:till", resource.href], scope: "a b" });
  expect(await verifier.verifyAccessToken(token)).toMatchObject({
    scopes: ["a", "b"],
    expiresAt: good.exp,
    extra: { sub: "maya" },
  });
});

const otherKey = (await generateKeyPair("ES256")).privateKey;
test.each([
  ["expired", () => sign({ exp: now - 1 }), "has expired"],
  ["never expiring", () => sign({ exp: undefined }), "exp is missing"],
  ["not yet valid", () => sign({ nbf: now + 3000 }), "nbf is missing or wrong"],
  ["for no one", () => sign({ sub: undefined }), "sub is missing"],
  ["for a longer audience", () => sign({ aud: `${resource.href}2` }), "is for urn:shop:mcp2"],
  ["for no audience", () => sign({ aud: undefined }), "not for urn:shop:mcp"],
  ["from the issuer with a slash", () => sign({ iss: `${auth.issuer}/` }), `${auth.issuer}/, not`],
  ["typed like an ID token", () => sign({}, { typ: "JWT" }), "typ is missing or wrong"],
  ["with a list for a scope", () => sign({ scope: ["a"] }), "malformed"],
  ["signed with another key", () => sign({}, {}, otherKey), "signature"],
  ["naming an unknown key", () => sign({}, { kid: "other" }, otherKey), "signature"],
  [
    "signed with a shared secret",
    () => sign({}, { alg: "HS256" }, new Uint8Array(32)),
    "signature",
  ],
  ["unsigned", () => new UnsecuredJWT(good).encode(), "signature"],
  ["in three parts of nothing", () => "a.b.c", "not a JWT"],
])("a token that is %s is invalid", async (_what, make, why) => {
  const token = await make();
  const error = await verifier.verifyAccessToken(token).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: "invalid_token", message: expect.stringContaining(why) });
  expect(error.message).not.toContain(token);
});

test("keys out of reach are logged, and not blamed on the token", async () => {
  await using down = await serveOnLoopback({ fetch: () => new Response(null, { status: 503 }) });
  using log = vi.spyOn(console, "error").mockImplementation(() => {});
  const stranded = createVerifier(auth.issuer, new URL(down.url), resource);

  const error = await stranded.verifyAccessToken(await sign()).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(Error);
  expect(error).not.toBeInstanceOf(OAuthError);
  expect(log).toHaveBeenCalledOnce();
});
