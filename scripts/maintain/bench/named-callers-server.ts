// The finished server over HTTP, with callers who name themselves. That stands in for a login, so
// that the benchmark measures the limits and not the signing of tokens.
import type { AuthInfo, McpHttpHandler } from "@modelcontextprotocol/server";
import { createBoundedHandler } from "#lib/patterns/bounded-handler";
import { mountHandler } from "#lib/patterns/http-app";
import { listen } from "#lib/patterns/listen";
import { buildServer } from "#lib/server/build-server";
import { createServices } from "#lib/server/services";

const services = createServices(process.env);
const callerOf = (authInfo?: AuthInfo): string => authInfo?.clientId ?? "";
const handler = createBoundedHandler(
  ({ authInfo }) => buildServer(services, { id: callerOf(authInfo) }),
  callerOf,
  services.limits,
);
const naming: McpHttpHandler = {
  ...handler,
  fetch(request, options) {
    const authInfo = { token: "", clientId: request.headers.get("X-Caller") ?? "", scopes: [] };
    return handler.fetch(request, { ...options, authInfo });
  },
};
console.log((await listen({ fetch: mountHandler(naming).fetch, handler })).url);
