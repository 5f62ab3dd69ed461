import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { expect, test, vi } from "vitest";
import { connect } from "../connect.ts";
import { limitSubscriptions } from "./limit-subscriptions.ts";
import { transportTo } from "./test-client.ts";

const uris = (count, uri = "x://a") => ({ resourceSubscriptions: Array(count).fill(uri) });

function serve(limits?) {
  const options = { capabilities: { resources: { subscribe: true } } };
  const inner = createMcpHandler(() => new McpServer({ name: "test", version: "1" }, options));
  const handler = limitSubscriptions(inner, (authInfo) => authInfo.clientId, limits);
  const fetchAs = (clientId) => async (request) =>
    handler.fetch(request, { authInfo: { clientId }, parsedBody: await request.json() });
  return (caller) => connect(transportTo({ fetch: fetchAs(caller) }));
}

test("a subscription with too many URIs, or too long a one, is refused", async () => {
  await using client = await serve()("ana");
  await client.listen(uris(100));
  for (const filter of [uris(101), uris(150_000), uris(1, "x".repeat(20_000))]) {
    await expect(client.listen(filter)).rejects.toThrow("at most 100 resources");
  }
});

test("a caller's bound is their own, holds under a burst, and frees on closing", async () => {
  const as = serve({ perCaller: 2 });
  await using ana = await as("ana");
  await using ben = await as("ben");
  const tries = await Promise.allSettled([1, 2, 3, 4].map(() => ana.listen(uris(1))));
  const open = tries.filter(({ status }) => status === "fulfilled");
  expect(open).toHaveLength(2);
  await expect(ana.listen(uris(1))).rejects.toThrow("at most 2 subscriptions");
  await ben.listen(uris(1));

  await open[0].value.close();
  await vi.waitFor(() => ana.listen(uris(1)), 30_000);
});
