import { expect, test } from "vitest";
import { searchFor } from "./tool-search.ts";

const search = searchFor([
  { name: "getOrder" },
  { name: "list_orders", description: "Find purchases" },
  { name: "listSSHKeys" },
]);
const names = (...args) => search(...args).map(({ name }) => name);

test("finds a tool by the words of its name or description, the best first", () => {
  expect(names("get order")).toEqual(["getOrder", "list_orders"]);
  expect(names("get order", 1)).toEqual(["getOrder"]);
  expect(names("purchase")).toEqual(["list_orders"]);
  expect(names("ssh")).toEqual(["listSSHKeys"]);
  expect([names("weather"), names("")]).toEqual([[], []]);
});
