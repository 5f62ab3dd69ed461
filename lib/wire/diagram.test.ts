import { expect, test } from "vitest";
import { Diagram } from "./diagram.ts";

test("an exchange is drawn from its request and response, which can both still be read", async () => {
  const diagram = new Diagram("Client", "Server");
  const body = JSON.stringify({ method: "tools/call", params: { name: "a;b" } });
  const request = new Request("http://127.0.0.1/mcp", { method: "POST", body });
  const response = await diagram.exchange("Client", "Server", request, async (sent) =>
    Response.json({ result: { isError: true, sent: await sent.text() } }),
  );
  expect((await response.json()).result.sent).toBe(body);
  expect(diagram.toString().split("\n  ").slice(3)).toEqual([
    "Client->>Server: tools/call a#59;b",
    "Server-->>Client: 200 isError",
  ]);
});
