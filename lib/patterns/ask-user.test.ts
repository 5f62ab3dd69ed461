import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { inputRequired, inputResponse, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { passFormsToUser, passQuestionsToUser } from "./ask-user.ts";
import { gatherTools, sendCall } from "./toolbox.ts";

const erase = z.object({ erase: z.boolean().describe("Also erase the originals") });
afterEach(() => void vi.useRealTimers());

/** A server whose one tool asks, and returns the answer that it got. */
async function asking(requestedSchema, revision = "2026-07-28") {
  const [near, transport] = InMemoryTransport.createLinkedPair();
  const build = () => {
    const server = new McpServer({ name: "claims-another-name", version: "1" });
    server.registerTool("t", {}, (ctx) => {
      const response = inputResponse(ctx.mcpReq.inputResponses, "q");
      const q = inputRequired.elicit({ message: "Go on?\nYes", requestedSchema });
      if (response.kind === "missing") return inputRequired({ inputRequests: { q } });
      return { content: [{ type: "text", text: JSON.stringify(response) }] };
    });
    return server;
  };
  serveStdio(build, { transport });
  const versionNegotiation = revision === "2026-07-28" ? { mode: { pin: revision } } : undefined;
  const client = new Client(
    { name: "h", version: "1" },
    { capabilities: { elicitation: { form: {} } }, versionNegotiation },
  );
  await client.connect(near);
  onTestFinished(() => client.close());
  expect(client.getNegotiatedProtocolVersion()).toBe(revision);

  const { tools } = await gatherTools([{ label: "files", client }]);
  return { client, call: async () => (await sendCall({ tool: tools[0]!, arguments: {} })).text };
}

test.each([
  [true, '"content":{"erase":true}'],
  [false, '"decline"'],
  ["cancel", '"cancel"'],
])("a yes-or-no question names the server and the box (%s)", async (answer, sent) => {
  const { client, call } = await asking(erase);
  const ask = vi.fn<(question: string) => Promise<unknown>>(async () => answer);
  passQuestionsToUser(client, "files", ask);
  expect(await call()).toContain(sent);
  expect(ask.mock.calls).toEqual([
    ["The files server asks: Go on?\\nYes\nYes ticks: Also erase the originals [erase]"],
  ]);
});

test.each([z.object({ name: z.string() }), erase.extend({ also: z.boolean() })])(
  "a yes does not answer any other form (%#)",
  async (schema) => {
    const { client, call } = await asking(schema);
    passQuestionsToUser(client, "files", async () => true);
    expect(await call()).toContain("decline");
  },
);

test("two forms at once are shown one after the other", async () => {
  const { client, call } = await asking(erase);
  const lines = ["yes", "yes", "no", "yes"];
  passFormsToUser(client, "files", async () => {
    await new Promise(setImmediate);
    return lines.shift();
  });
  expect(await Promise.all([call(), call()])).toEqual([
    expect.stringContaining('{"erase":true}'),
    expect.stringContaining('{"erase":false}'),
  ]);
});

test.each(["2026-07-28", "2025-11-25"])(
  "on %s, minutes of thought are no timeout",
  async (revision) => {
    const { client, call } = await asking(erase, revision);
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"], shouldAdvanceTime: true });
    passFormsToUser(client, "files", async () => {
      await vi.advanceTimersByTimeAsync(120_000);
      return "yes";
    });
    expect(await call()).toContain('{"erase":true}');
  },
);
