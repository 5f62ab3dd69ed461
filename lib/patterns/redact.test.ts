import fc from "fast-check";
import { expect, test } from "vitest";
import { redact, redactCommand, redactText, secretsIn } from "./redact.ts";

const secretName = fc.constantFrom(
  ..."apiKey X-API-Key access_token password Authorization Set-Cookie client_secret".split(" "),
);
const secret = fc.stringMatching(/^Z[a-z0-9]{12}$/);
const wrappers = [
  (value) => ({ params: value }),
  (value) => [1, value],
  (value) => ({ text: JSON.stringify(value) }),
];

test("a named secret is gone from any depth of objects, arrays and JSON text", () => {
  const layers = fc.array(fc.constantFrom(...wrappers), { maxLength: 6 });
  fc.assert(
    fc.property(secretName, secret, layers, (name, value, wraps) => {
      const message = wraps.reduce((inner, wrap) => wrap(inner), { [name]: value, id: "O-2476" });
      const logged = JSON.stringify(redact(message));
      expect(logged).not.toContain(value);
      expect(logged).toContain("O-2476");
    }),
  );
});

test("a named secret is gone from text", () => {
  const forms = fc.constantFrom("N=V", "N: V", 'got {"N": "a V', "http://h/?a=1&N=V", "N='a V'");
  fc.assert(
    fc.property(secretName, secret, forms, (name, value, form) => {
      const text = form.replace(/N|V/g, (letter) => (letter === "N" ? name : value));
      expect(redactText(text)).not.toContain(value);
    }),
  );
});

test("a value with no secret is unchanged", () => {
  const word = fc.stringMatching(/^[a-d ]{0,8}$/);
  const plain = fc.dictionary(word, fc.oneof(word, fc.integer(), fc.array(word)));
  fc.assert(
    fc.property(plain, (value) => {
      expect(redact(value)).toEqual(value);
    }),
  );
});

test.each([
  "Authorization: Bearer hunter2hunter2",
  "Authorization: Basic hunter2",
  "postgres://shop:hunter2@db/shop",
  "Cookie: a=1; sid=hunter2",
  "eyJhbGciOi.eyJzdWIi.hunter2",
  "error: token=hunter2",
])("%s", (text) => {
  expect(redactText(text)).not.toContain("hunter2");
});

test("what a replay needs is kept", () => {
  const kept = {
    progressToken: 0,
    idempotency_key: "abc",
    nextPageToken: "p2",
    max_tokens: 5,
    properties: { password: { type: "string" } },
    challenge: 'Bearer resource_metadata="http://127.0.0.1/m"',
  };
  expect(redact(kept)).toEqual(kept);
});

test("secrets are found after flags, and by their value", () => {
  const known = secretsIn({ SHOP_API_KEY: "hunter2hunter2", PWD: "/home/someone" });
  expect(redactCommand(["/home/someone/s", "--token", "x", "hunter2hunter2"], known)).toEqual([
    "/home/someone/s",
    "--token",
    "[redacted]",
    "[redacted]",
  ]);
});
