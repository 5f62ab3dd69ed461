import { EventEmitter, once } from "node:events";
import { Hono } from "hono";
import { expect, test } from "vitest";
import { readJsonBody } from "./read-body.ts";

function serve(budget?) {
  const gate = new EventEmitter();
  const app = new Hono().post("/:mode", readJsonBody(budget), async (c) => {
    if (c.req.param("mode") === "hold") {
      const released = once(gate, "release");
      gate.emit("holding");
      await released;
    }
    return c.json(c.get("parsedBody"));
  });
  const headers = { "Content-Type": "application/json" };
  const post = (body, mode = "now") =>
    app.request(`/${mode}`, { method: "POST", headers, body, duplex: "half" });
  return { gate, post };
}

test("reads a byte-order mark, and a character that is split between chunks", async () => {
  const bytes = Buffer.from('\uFEFF"é"');
  const body = ReadableStream.from([bytes.subarray(0, 5), bytes.subarray(5)]);
  expect(await (await serve().post(body)).json()).toBe("é");
});

test("large bodies share the budget, small ones pass, and it all comes back", async () => {
  const { gate, post } = serve(100_000);
  const large = "1".padEnd(100_000);
  const held = post(large, "hold");
  await once(gate, "holding");
  expect([(await post(large)).status, (await post("1")).status]).toEqual([503, 200]);
  gate.emit("release");
  await held;
  expect((await post("{".padEnd(100_000))).status).toBe(400);
  expect((await post(large)).status).toBe(200);
});

test("a body that never ends is refused at 4 MiB", async () => {
  const endless = new ReadableStream({ pull: (body) => body.enqueue(Buffer.alloc(65_536, " ")) });
  expect((await serve().post(endless)).status).toBe(413);
});

test("too many values are refused unparsed, and marks inside a string are not values", async () => {
  const { post } = serve();
  for (const body of [`["",${"{},".repeat(150_000)}1]`, "[".repeat(300_000)]) {
    expect(await (await post(body)).text()).toContain("200000 JSON values");
  }
  expect((await post(JSON.stringify(['",[{'.repeat(300_000)]))).status).toBe(200);
  expect((await post(`["${"x".repeat(20_000)}`)).status).toBe(400);
});
