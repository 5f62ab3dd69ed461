import { expect, test } from "vitest";
import { viewPolicy } from "./view-policy.ts";

test("a view that declares nothing can reach nothing", () => {
  expect(viewPolicy()).toContain("default-src 'none'");
  expect(viewPolicy()).not.toMatch(/\/|\*|self/);
});

test("an origin opens only the kind of request that it was declared for", () => {
  const policy = viewPolicy({
    connectDomains: ["wss://a.example:8443"],
    resourceDomains: ["https://*.b.example"],
  });
  const naming = (host) => policy.split("; ").filter((directive) => directive.includes(host));
  expect(naming("a.example")).toEqual(["connect-src wss://a.example:8443"]);
  expect(naming("b.example").join()).toMatch(/^script.*style.*img.*media.*font[^,]*$/);
});

test.each([
  "*",
  "https:",
  "https://*",
  "https://*.com",
  "'unsafe-eval'",
  "https://a *",
  "https://a; b",
  "https://a\n",
])("%j is refused", (origin) =>
  expect(() => viewPolicy({ frameDomains: [origin] })).toThrow("only origins"),
);
