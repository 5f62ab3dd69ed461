import { expect, test, vi } from "vitest";
import { logError } from "./log-error.ts";

test("an error that quotes a request makes one short line", () => {
  using log = vi.spyOn(console, "error").mockImplementation(() => {});
  logError(new Error(`a\nb${"x".repeat(1_000)}`));
  expect(log.mock.calls).toEqual([[`a\\nb${"x".repeat(297)}…`]]);
});
