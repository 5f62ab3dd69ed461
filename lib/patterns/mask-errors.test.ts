import { ProtocolError, ResourceNotFoundError } from "@modelcontextprotocol/server";
import { expect, test, vi } from "vitest";
import { maskErrors, ToolError } from "./mask-errors.ts";

const thrownBy = (error) =>
  maskErrors(() => {
    throw error;
  })().catch((thrown) => thrown);

test.each([new ToolError("Check the id."), new ResourceNotFoundError("x://y")])(
  "%s reaches the client",
  async (error) => expect(await thrownBy(error)).toBe(error),
);

test.each([new Error("key SECRET"), new ProtocolError(-32603, "key SECRET"), "key SECRET"])(
  "%s goes only to the log",
  async (error) => {
    using log = vi.spyOn(console, "error").mockImplementation(() => {});
    expect((await thrownBy(error)).message).toBe("The server failed. Its log has the cause.");
    expect(log.mock.calls).toEqual([[error]]);
  },
);
