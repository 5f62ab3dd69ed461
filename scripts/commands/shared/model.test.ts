import { Command } from "commander";
import { expect, test } from "vitest";
import { endpointOf, withModelOptions } from "./model.ts";

function read(...args: string[]) {
  const command = withModelOptions(new Command())
    .exitOverride()
    .configureOutput({ writeErr() {} });
  return endpointOf(command.parse(args, { from: "user" }).opts());
}
const MODEL = ["--model-url", "http://127.0.0.1:8080/v1", "--model", "m"];

test("a setting is JSON where it can be, and otherwise text", () => {
  const given = ["a=0.5", "b=none", "c=null", 'd={"e":false}'].flatMap((one) => ["--setting", one]);
  expect(read(...MODEL, ...given, "--max-tokens", "9")?.settings).toEqual({
    a: 0.5,
    b: "none",
    c: null,
    d: { e: false },
    max_tokens: 9,
  });
  expect(read()).toBeUndefined();
  expect(() => read("--max-tokens", "9")).toThrow("both --model-url and --model");
});

test.each(["temperature", "a=", "a={e:false}", "a=0,5", "model=other"])(
  "%s is refused",
  (setting) => {
    expect(() => read(...MODEL, "--setting", setting)).toThrow(setting);
  },
);
