import { auth, UnauthorizedError } from "@modelcontextprotocol/client";
import { afterAll, expect, test } from "vitest";
import { approveInBrowser } from "../auth/demo/browser.ts";
import { HostAuth } from "../auth/host-auth.ts";
import { startProtectedShop } from "../auth/demo/protected-shop.ts";
import { signIn } from "../auth/demo/sign-in.ts";
import { withSignIn } from "./user-auth.ts";

const mcp = await startProtectedShop();
afterAll(() => mcp[Symbol.asyncDispose]());

test("an answer with another sign-in's state is discarded", async () => {
  const host = new HostAuth();
  await auth(host, { serverUrl: mcp.url });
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
  await expect(auth(new HostAuth(), { serverUrl: mcp.url, fetchFn })).rejects.toThrow("lacks PKCE");
});

test("an unknown account is not signed in", async () => {
  await expect(signIn(mcp.url, "constructor")).rejects.toThrow("no such account");
});

test.each(["file:///tmp/run", "ms-settings:display", "http://login.invalid/auth"])(
  "the browser is not sent to %s",
  async (authorization_endpoint) => {
    const host = new HostAuth();
    await auth(host, { serverUrl: mcp.url });
    expect(() => host.redirectToAuthorization(new URL(authorization_endpoint))).toThrow("HTTPS");
  },
);

test.each([
  [0, "done", 0],
  [1, "done", 1],
  [2, "UnauthorizedError: Unauthorized", 1],
])("after %i refusals a call ends with %j, and %i sign-ins", async (refusals, outcome, signIns) => {
  const call = async () => {
    if (refusals-- > 0) throw new UnauthorizedError();
    return "done";
  };
  let asked = 0;
  const askUser = async () => asked++;
  expect(await withSignIn(call, { finishAuth() {} }, askUser).catch(String)).toBe(outcome);
  expect(asked).toBe(signIns);
});
