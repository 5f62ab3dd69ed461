import { expect, test } from "vitest";
import { buildPage } from "./build-page.ts";

// A pattern that came to import a Node.js module would break these, and no example would notice.
test.each(["view", "host"])("the %s page builds for a browser, with one script", async (name) => {
  expect((await buildPage(name)).match(/<\/script/gi)).toHaveLength(1);
});
