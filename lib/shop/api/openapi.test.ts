import { validate } from "@readme/openapi-parser";
import { expect, test } from "vitest";
import { operationsOf } from "../../patterns/openapi-operations.ts";
import { createShopApi } from "../api.ts";

const app = createShopApi("key");
const served = await app.request("/openapi.json", { headers: { "X-API-Key": "key" } });
const document = await served.json();

test("the document is valid, and has every route and no other", async () => {
  expect(await validate(structuredClone(document))).toMatchObject({ valid: true });
  const routes = app.routes
    .filter(({ path }) => !/\*|openapi/.test(path))
    .map(({ method, path }) => `${method} ${path.replace(/:(\w+)/g, "{$1}")}`);
  const described = operationsOf(document).map(({ method, path }) => `${method} ${path}`);
  expect(new Set(described)).toEqual(new Set(routes));
});
