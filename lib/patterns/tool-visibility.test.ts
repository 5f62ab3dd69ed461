import { expect, test } from "vitest";
import { visibleTo } from "./tool-visibility.ts";

test.each([
  [undefined, true, true],
  [{ resourceUri: "ui://a" }, true, true],
  [{ visibility: ["model"] }, true, false],
  [{ visibility: ["app"] }, false, true],
  [{ visibility: ["model", "model"] }, true, false],
  [{ visibility: [] }, false, false],
  [{ visibility: "app" }, false, false],
])("with %j, the model: %s, the view: %s", (ui, model, app) => {
  const tool = { name: "t", inputSchema: { type: "object" }, _meta: { ui } };
  expect([visibleTo("model", tool), visibleTo("app", tool)]).toEqual([model, app]);
});
