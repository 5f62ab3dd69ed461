// Turns one entry of a configuration file into something to examine, or says why it cannot work.
import { statSync } from "node:fs";
import { resolve } from "node:path";
import { parseEnv } from "node:util";
import { z } from "zod";
import { readUserFile } from "../system/json-file.ts";
import { isObject } from "../patterns/json.ts";
import { messageOf } from "../patterns/text.ts";
import type { ConfigEntry } from "./config-file.ts";
import { findRelativePaths, findSlips } from "./config-slips.ts";
import { refersTo, Variables } from "./config-variables.ts";
import type { HttpTarget } from "./http-channel.ts";
import { failure, type Finding, hasFailure, warning } from "./report.ts";
import { hideInFindings } from "./secrets.ts";
import type { StdioTarget } from "./server-process.ts";

const TYPES = ["stdio", "http", "streamable-http", "streamableHttp", "sse"];

/** The fields that people write, and the ones that they meant. */
const MISNAMED = new Map([
  ...["arg", "args", "argv", "arguments"].map((name) => [name, "args"] as const),
  ...["env", "envs", "environment"].map((name) => [name, "env"] as const),
  ...["cmd", "command"].map((name) => [name, "command"] as const),
  ...["header", "headers"].map((name) => [name, "headers"] as const),
  ...["uri", "url"].map((name) => [name, "url"] as const),
]);

function entrySchema(variables: Variables): z.ZodType<Entry> {
  const Text = z.string("must be text, in double quotes").transform((text) => variables.fill(text));
  const Named = z.record(z.string(), Text, "must be an object of names and values");
  const fields = {
    type: z.enum(TYPES, "must be stdio, http or sse").optional(),
    command: Text.optional(),
    args: z.array(Text, "must be a list, with one item for each argument").default([]),
    env: Named.default({}),
    envFile: Text.optional(),
    cwd: Text.optional(),
    url: Text.optional(),
    serverUrl: Text.optional(),
    httpUrl: Text.optional(),
    headers: Named.default({}),
  };
  return z
    .object(fields, "must be an object")
    .transform((entry) => ({ ...entry, url: entry.url ?? entry.serverUrl ?? entry.httpUrl }));
}

interface Entry {
  type?: string;
  command?: string;
  args: string[];
  env: Record<string, string>;
  envFile?: string;
  cwd?: string;
  url?: string;
  headers: Record<string, string>;
}

export interface Plan {
  name: string | null;
  /** Absent when the server cannot be tried. The findings then say why. */
  target?: StdioTarget | HttpTarget;
  findings: Finding[];
  secrets: string[];
}

/**
 * `given` holds the values of --env. One that the file refers to goes only where it is named, so
 * that one server's key does not reach the others. The rest go to every stdio server.
 */
export function planEntries(entries: ConfigEntry[], given: Record<string, string>): Plan[] {
  const text = JSON.stringify(entries);
  const forAll = Object.fromEntries(
    Object.entries(given).filter(([name]) => !refersTo(text, name)),
  );

  return entries.map((entry) => {
    const variables = new Variables(entry.folder, given);
    const { target, findings } = plan(entry, variables, forAll);
    const { secrets } = variables;
    return { name: entry.name, target, findings: hideInFindings(findings, secrets), secrets };
  });
}

type Outcome = Pick<Plan, "target" | "findings">;

function plan(source: ConfigEntry, variables: Variables, forAll: Record<string, string>): Outcome {
  const { value } = source;
  if (isObject(value) && (value.disabled === true || value.enabled === false)) {
    const fix = "Enable it to have it checked.";
    return { findings: [warning("config", "It was not tried: it is disabled.", [], fix)] };
  }
  const parsed = entrySchema(variables).safeParse(value);
  if (!parsed.success) {
    const evidence = parsed.error.issues
      .slice(0, 5)
      .map(({ path, message }) => `${path.join(".") || "the entry"} ${message}`);
    return refusal(
      "A field has the wrong type.",
      evidence,
      "Correct it. A host may skip the entry.",
    );
  }

  const entry = parsed.data;
  const unfilled = variables.findings();
  const findings = [...findMisnamed(value), ...findSlips(textsOf(entry)), ...unfilled];
  if (unfilled.length > 0 || hasFailure(findings)) return { findings };

  const outcome = chooseTransport(entry, source, forAll);
  return { ...outcome, findings: [...findings, ...outcome.findings] };
}

function refusal(message: string, evidence: string[], fix: string): Outcome {
  return { findings: [failure("config", message, evidence, fix)] };
}

function findMisnamed(value: unknown): Finding[] {
  const evidence = Object.keys(isObject(value) ? value : {}).flatMap((name) => {
    const meant = MISNAMED.get(name.toLowerCase()) ?? name;
    return meant === name ? [] : [`"${name}" should be "${meant}"`];
  });
  if (evidence.length === 0) return [];
  return [warning("config", "It has a field that hosts ignore.", evidence, "Rename it.")];
}

function textsOf({ command = "", cwd = "", args, env, headers }: Entry): Map<string, string> {
  const texts = new Map(Object.entries({ command, cwd }));
  for (const [field, values] of Object.entries({ args, env, headers })) {
    for (const [key, text] of Object.entries(values)) texts.set(`${field}.${key}`, text);
  }
  return texts;
}

function chooseTransport(
  entry: Entry,
  source: ConfigEntry,
  forAll: Record<string, string>,
): Outcome {
  const { type, command, url } = entry;
  if (command && !url && (type ?? "stdio") === "stdio") {
    return planStdio({ ...entry, command }, source, forAll);
  }
  if (url && !command && type !== "stdio") return planHttp({ ...entry, url });

  const has = (field: string, text?: string): string => `${field}: ${text ? "given" : "missing"}`;
  const evidence = [`type: ${type ?? "missing"}`, has("command", command), has("url", url)];
  const fix = 'Give "command" for type stdio, or "url" for type http, and not both.';
  return refusal("It does not say how to reach the server.", evidence, fix);
}

function planStdio(
  { command, args, env, envFile, cwd: folder }: Entry & { command: string },
  source: ConfigEntry,
  forAll: Record<string, string>,
): Outcome {
  const cwd = resolve(source.folder, folder ?? ".");
  if (!isFolder(cwd)) {
    return refusal("Its working folder does not exist.", [cwd], 'Correct "cwd", or create it.');
  }
  let fromFile = {};
  try {
    if (envFile) fromFile = parseEnv(readUserFile(resolve(source.folder, envFile)));
  } catch (error) {
    return refusal("Its envFile cannot be read.", [messageOf(error)], "Correct the path.");
  }
  const target = { command, args, cwd, env: { ...fromFile, ...env, ...forAll } };
  return { target, findings: folder || source.inProject ? [] : findRelativePaths(target) };
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

function planHttp({ type, url, headers, env }: Entry & { url: string }): Outcome {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (!parsed || !/^https?:$/.test(parsed.protocol) || parsed.username || parsed.password) {
    const fix = 'Start it with http:// or https://, and put any password in "headers".';
    return refusal("Its URL cannot be used.", ["in url"], fix);
  }
  if (type === "sse") {
    const message = "It was not tried: it uses the deprecated HTTP+SSE transport.";
    const fix = "Use the server's Streamable HTTP endpoint, with type http.";
    return { findings: [warning("config", message, ["type: sse"], fix)] };
  }
  const unsendable = Object.entries(headers).flatMap(([name, text], index) =>
    /^[\w!#$%&'*+.^`|~-]+$/.test(name) && /^[\t -~]*$/.test(text) ? [] : [`in header ${index + 1}`],
  );
  if (unsendable.length > 0) {
    const fix = "Use only ASCII, with no line break, and no space or colon in a name.";
    return refusal("A header cannot be sent.", unsendable.slice(0, 5), fix);
  }
  const message = "It has variables, which never reach a server at a URL.";
  const ignored = warning("config", message, ["in env"], 'Send credentials in "headers".');
  return { target: { url, headers }, findings: Object.keys(env).length > 0 ? [ignored] : [] };
}
