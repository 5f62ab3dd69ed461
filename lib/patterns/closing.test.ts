import { expect, test } from "vitest";
import { closing } from "./closing.ts";

test("the end of the block waits for close", async () => {
  const events = [];
  {
    await using _resource = closing({ close: () => Promise.resolve().then(() => events.push(2)) });
    events.push(1);
  }
  expect(events).toEqual([1, 2]);
});
