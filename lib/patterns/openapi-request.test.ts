import fc from "fast-check";
import { expect, test } from "vitest";
import { ToolError } from "./mask-errors.ts";
import { requestFor } from "./openapi-request.ts";

const input = (name, place) => ({ argument: name, name, place });
const inputs = [input("a", "path"), input("b", "path"), input("h", "header")];
const operation = { method: "GET", path: "/x/{a}/{b}/y", inputs };

test("no path argument changes which endpoint is asked, even once it is decoded", () => {
  const unit = fc.constantFrom(".", "..", "/", "\\", "%2e", "?", "#", "{b}", "$&", "a");
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 4 }), (a) => {
      let path;
      try {
        path = requestFor(operation, { a, b: "1" }).path;
      } catch (error) {
        return error instanceof ToolError;
      }
      const parts = new URL(path, "http://127.0.0.1").pathname.split("/").map(decodeURIComponent);
      expect(parts).toEqual(["", "x", a, "1", "y"]);
      return !a.split(/[/\\]/).includes("..");
    }),
    { numRuns: 500 },
  );
});

test("an id that JSON has rounded is not sent", () => {
  expect(() => requestFor(operation, { a: 2 ** 60, b: 1 })).toThrow("too large");
});

test("a header's value is one line", () => {
  expect(requestFor(operation, { a: 0, b: false, h: "v" })).toMatchObject({
    path: "/x/0/false/y",
    headers: { h: "v" },
  });
  expect(() => requestFor(operation, { a: 1, b: 1, h: "v\r\nHost: b" })).toThrow("one line");
});
