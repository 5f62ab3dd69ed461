import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { expect, test } from "vitest";
import { rawRequest } from "../raw-request.ts";
import { mountHandler } from "./http-app.ts";

const handler = createMcpHandler(() => new McpServer({ name: "test", version: "1" }));
const named = { path: "/v1", hosts: ["mcp.example"] };

test.each([
  [{}, "/mcp", { Host: "localhost:3000" }, 200],
  [{}, "/mcp", { Host: "mcp.example" }, 403],
  [named, "/v1", { Host: "mcp.example", Origin: "https://mcp.example" }, 200],
  [named, "/v1", { Host: "mcp.example", Origin: "https://other.example" }, 403],
  [named, "/v1", { Host: "localhost" }, 403],
  [named, "/mcp", { Host: "mcp.example" }, 404],
])("mounted as %j, %s with %j gets %i", async (mount, path, headers, status) => {
  const request = rawRequest(`http://127.0.0.1${path}`, "server/discover");
  for (const [name, value] of Object.entries(headers)) request.headers.set(name, value);
  expect((await mountHandler(handler, mount).fetch(request)).status).toBe(status);
});
