import { createMcpHandler, McpServer, OAuthError } from "@modelcontextprotocol/server";
import { expect, test } from "vitest";
import { rawRequest } from "../raw-request.ts";
import { mountHandler } from "./http-app.ts";
import { requireToken, serveResourceMetadata, subjectOf } from "./require-token.ts";

const resource = new URL("http://127.0.0.1");
const policy = {
  resource,
  issuer: "https://login.example",
  startingScopes: ["read"],
  // Each token is its own subject, and its own scope.
  verifier: {
    async verifyAccessToken(token) {
      if (token === "bad") throw new OAuthError("invalid_token", "Bad");
      const expiresAt = Date.now() / 1000 + 3600;
      return { token, clientId: "h", scopes: [token], expiresAt, resource, extra: { sub: token } };
    },
  },
  scopesFor: ({ method, params }) =>
    method === "tools/call" ? (params?.name === "look" ? ["read"] : "forbidden") : undefined,
  whyUnwelcome: ({ token }) => (token === "stranger" ? "Who?" : undefined),
};

/** The status, and whom the handler behind the gate saw, if it was reached. */
async function send(token, method, body) {
  let reached = "not reached";
  const inner = {
    fetch: async (_request, { authInfo }) => ((reached = subjectOf(authInfo)), new Response()),
  };
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
  const request = new Request(resource, { method, headers });
  const response = await requireToken(inner, policy).fetch(request, { parsedBody: body });
  return `${response.status} ${reached}`;
}

const look = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "look" } };

test.each([
  ["GET", undefined],
  ["DELETE", undefined],
  ["POST", { jsonrpc: "2.0", id: 0, result: { action: "accept" } }],
  ["POST", { jsonrpc: "2.0", id: "a", error: { code: -1, message: "No" } }],
])("a session's %s %j needs a good token, and no scope", async (method, body) => {
  expect(await send("other", method, body)).toBe("200 other");
  expect(await send("bad", method, body)).toBe("401 not reached");
  expect(await send("stranger", method, body)).toBe("403 not reached");
});

test.each([
  ["with an id", look],
  ["with no id", { ...look, id: undefined }],
  ["dressed as a response", { ...look, result: {} }],
  ["dressed as an error", { ...look, error: { code: -1, message: "" } }],
])("a call %s needs its scope", async (_how, body) => {
  expect(await send("other", "POST", body)).toBe("403 not reached");
  expect(await send("read", "POST", body)).toBe("200 read");
});

test.each([
  [{ ...look, params: { name: "erase" } }, 403],
  [[look], 400],
  [{ jsonrpc: "2.0", method: "notifications/roots/list_changed" }, 202],
  [{ jsonrpc: "2.0", method: "notifications/erase" }, 202],
  // A 2025 request, whose error is in the body.
  [{ jsonrpc: "2.0", id: 1, method: "logging/setLevel", params: { level: "info" } }, 200],
])("%j gets %i, and goes no further", async (body, status) => {
  expect(await send("read", "POST", body)).toBe(`${status} not reached`);
});

const handler = createMcpHandler(() => {
  const server = new McpServer({ name: "notes", version: "0" });
  server.registerPrompt("secret", {}, () => ({ messages: [] }));
  return server;
});
const app = mountHandler(requireToken(handler, policy), { path: resource.pathname });
serveResourceMetadata(app, policy);

test.each(["no/such", "prompts/list"])("%s, unlisted, is 404 with -32601", async (method) => {
  const request = rawRequest(resource, method);
  request.headers.set("Host", resource.host);
  request.headers.set("Authorization", "Bearer read");
  const response = await app.fetch(request);
  expect(response.status).toBe(404);
  expect(await response.json()).toMatchObject({ id: 1, error: { code: -32601 } });
});

test("a server at the root names itself with no slash", async () => {
  const headers = { Host: resource.host };
  const response = await app.request("/.well-known/oauth-protected-resource", { headers });
  expect(await response.json()).toMatchObject({ resource: "http://127.0.0.1" });
});

test("no subject is made up for a request that went round the gate", () => {
  expect(() => subjectOf(undefined)).toThrow("no verified subject");
});
