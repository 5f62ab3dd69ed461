import { expect, test } from "vitest";
import { listedTool } from "../host/testing/listed-tool.ts";
import { serveOnLoopback } from "../loopback.ts";
import { liveModel } from "../model/live.ts";
import { runLoop } from "./host-loop.ts";
import { nativeCalls } from "./native-calls.ts";

test("tools become functions, and an empty list is not sent", () => {
  const tool = {
    name: "f",
    description: "F.",
    inputSchema: { $schema: "s", type: "object" as const },
  };
  expect(nativeCalls("Help.").request([tool], [])).toEqual({
    messages: [{ role: "system", content: "Help." }],
    tools: [
      {
        type: "function",
        function: { name: "f", description: "F.", parameters: { type: "object" } },
      },
    ],
  });
  expect(nativeCalls().request([], [])).toStrictEqual({ messages: [] });
});

test("the loop sends a call back as it came, with its thinking and its signature", async () => {
  const tool = listedTool("track");
  const call = {
    id: "a",
    type: "function",
    function: { name: tool.name, arguments: '{"n": 1}', thought_signature: "inner" },
    extra_content: { google: { thought_signature: "outer" } },
  };
  const calling = { role: "assistant", content: "", reasoning_content: "Hm.", tool_calls: [call] };
  const requests = [];
  await using endpoint = await serveOnLoopback({
    async fetch(request) {
      const message = requests.push(await request.json()) === 1 ? calling : { content: "Done." };
      return Response.json({ choices: [{ finish_reason: "stop", message }] });
    },
  });

  const model = liveModel({ url: endpoint.url, model: "m" });
  const run = async ({ arguments: args }) => ({ text: `Got ${args.n}`, isError: false });
  const ending = await runLoop({ model, dialect: nativeCalls(), tools: [tool], run }, "Go");
  expect(ending).toEqual({ kind: "draft", text: "Done." });
  expect(requests[1].messages.slice(1)).toEqual([
    calling,
    { role: "tool", tool_call_id: "a", content: "Got 1" },
  ]);
});
