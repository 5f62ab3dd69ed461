import { Client } from "@modelcontextprotocol/client";
import { expect, test } from "vitest";
import { whileUserThinks, withinServerTime } from "./server-time.ts";

const newClient = () => new Client({ name: "h", version: "1" });
const neverAnswered = ({ signal }) =>
  new Promise((_resolve, reject) => signal.addEventListener("abort", () => reject(signal.reason)));

test("a silent server times out, but only once its own user has answered", async () => {
  const [asked, other] = [newClient(), newClient()];
  const events: string[] = [];
  const call = withinServerTime(asked, 1, neverAnswered).catch(() => events.push("timed out"));

  await whileUserThinks(asked, async () => {
    // This later and longer timeout shows that the first one's time has passed.
    await expect(withinServerTime(other, 20, neverAnswered)).rejects.toThrow(
      "No answer came in 20 ms",
    );
    events.push("answered");
  });
  await call;
  expect(events).toEqual(["answered", "timed out"]);
});

test("a question that fails starts the clock again", async () => {
  const client = newClient();
  await expect(
    whileUserThinks(client, () => Promise.reject(new Error("No screen"))),
  ).rejects.toThrow("No screen");
  await expect(withinServerTime(client, 1, neverAnswered)).rejects.toThrow("No answer");
});
