import { expect, test } from "vitest";
import { serveOnLoopback } from "../loopback.ts";
import { startAuthorizationServer } from "../auth/demo/authorization-server.ts";
import { findKeys } from "./find-keys.ts";

test.each([true, false])(
  "a slash must match, when the issuer has one: %s",
  async (trailingSlash) => {
    await using auth = await startAuthorizationServer({ trailingSlash });
    const wrong = trailingSlash ? auth.url : `${auth.url}/`;

    expect((await findKeys(auth.issuer)).href).toBe(`${auth.url}/jwks`);
    await expect(findKeys(wrong)).rejects.toThrow(`"${wrong}", but calls itself "${auth.issuer}"`);
  },
);

test("keys on plain HTTP are refused, unless they are on loopback", async () => {
  // findKeys only returns the keys' address. It does not fetch it.
  await using issuer = await serveOnLoopback({
    fetch: () => Response.json({ issuer: issuer.url, jwks_uri: "http://keys.invalid/jwks" }),
  });
  await expect(findKeys(issuer.url)).rejects.toThrow("must use HTTPS");
});

test("an issuer with no metadata is named, with its answer", async () => {
  await using issuer = await serveOnLoopback({ fetch: () => new Response(null, { status: 404 }) });
  await expect(findKeys(issuer.url)).rejects.toThrow("openid-configuration answered 404");
});

test.each([
  ["", "/.well-known/oauth-authorization-server"],
  ["/tenant", "/.well-known/oauth-authorization-server/tenant"],
  ["/tenant/", "/.well-known/oauth-authorization-server/tenant"],
  ["/tenant", "/.well-known/openid-configuration/tenant"],
  ["/tenant", "/tenant/.well-known/openid-configuration"],
])("an issuer at %j is found by %s alone", async (path, wellKnown) => {
  for (const elsewhere of [404, 302, 200]) {
    await using server = await serveOnLoopback({
      fetch: (request) =>
        new URL(request.url).pathname === wellKnown
          ? Response.json({ issuer: server.url + path, jwks_uri: `${server.url}/keys` })
          : new Response("<h1>Log in</h1>", { status: elsewhere, headers: { Location: "/" } }),
    });
    expect((await findKeys(server.url + path)).pathname).toBe("/keys");
  }
});

test("an issuer that is no URL is named", async () => {
  await expect(findKeys("login.example")).rejects.toThrow("login.example must use HTTPS");
});
