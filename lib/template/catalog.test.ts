// These hold for any tools, so keep them when you replace the ones that came with the project.
import { expect, test } from "vitest";
import { connectTestClient } from "../patterns/test-client.ts";
import { READ_SCOPE, TOOLS } from "./catalog.ts";
import { buildServer } from "./server.ts";
import { createServices } from "./services.ts";
import { readSettings } from "./settings.ts";
import { serveStandIn } from "./stand-in/serve.ts";

const services = await createServices(readSettings(await serveStandIn()));
const client = await connectTestClient(() => buildServer(services));
const { tools } = await client.listTools();
await client.close();

test("each tool has the name that the catalog gives it", () => {
  expect(tools.map(({ name }) => name)).toEqual(TOOLS.map(({ name }) => name));
});

test("the read scope allows only tools that are marked read-only", () => {
  const allowed = TOOLS.filter(({ scope }) => scope === READ_SCOPE).map(({ name }) => name);
  const writing = tools.filter((tool) => !tool.annotations?.readOnlyHint).map(({ name }) => name);
  expect(writing.filter((name) => allowed.includes(name))).toEqual([]);
});
