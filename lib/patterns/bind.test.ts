import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { bind } from "./bind.ts";

test("gives the address that answers, and rejects when the port is taken", async () => {
  const server = createServer((_request, response) => response.end("here"));
  onTestFinished(() => void server.close());
  const url = await bind(server, 0, "127.0.0.1");
  expect(await (await fetch(url)).text()).toBe("here");
  await expect(bind(createServer(), Number(new URL(url).port), "127.0.0.1")).rejects.toThrow(
    "EADDRINUSE",
  );
});
