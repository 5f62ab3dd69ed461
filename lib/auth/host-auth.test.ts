import { auth } from "@modelcontextprotocol/client";
import { afterAll, expect, test } from "vitest";
import { approveInBrowser } from "./demo/browser.ts";
import { HostAuth } from "./host-auth.ts";
import { startProtectedShop } from "./demo/protected-shop.ts";
import { signIn } from "./demo/sign-in.ts";

const shop = await startProtectedShop();
afterAll(() => shop[Symbol.asyncDispose]());

test("an answer with another sign-in's state is discarded", async () => {
  const host = new HostAuth();
  await auth(host, { serverUrl: shop.url });
  const asking = host.askUser(async (url) => {
    const answer = await approveInBrowser(url, "maya");
    answer.set("state", "another");
    return answer;
  });
  await expect(asking).rejects.toThrow("another sign-in");
  await expect(host.askUser((url) => approveInBrowser(url, "maya"))).rejects.toThrow("No sign-in");
});

test("an authorization server that does not advertise PKCE is refused", async () => {
  const fetchFn = async (url, init) => {
    const response = await fetch(url, init);
    if (!String(url).endsWith("/oauth-authorization-server")) return response;
    const metadata = await response.json();
    return Response.json({ ...metadata, code_challenge_methods_supported: undefined });
  };
  await expect(auth(new HostAuth(), { serverUrl: shop.url, fetchFn })).rejects.toThrow(
    "lacks PKCE",
  );
});

test("an unknown account is not signed in", async () => {
  await expect(signIn(shop.url, "constructor")).rejects.toThrow("no such account");
});
