// Finds the servers in a host's configuration file, as people really save it. It only reads.
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, resolve } from "node:path";
import { parse, printParseErrorCode, visit } from "jsonc-parser";
import { readUserFile } from "../system/json-file.ts";
import { isObject, MAX_NESTING } from "../patterns/json.ts";
import { printable } from "../patterns/text.ts";
import { UsageError } from "../system/usage-error.ts";
import { type Finding, warning } from "./report.ts";

const MAX_MIB = 16;
const MAX_SERVERS = 200;

export interface ConfigEntry {
  name: string;
  value: unknown;
  /** Where the server starts, unless the entry says otherwise. */
  folder: string;
  /** Whether a host also starts it there. For a user-wide file, a host's folder can be any. */
  inProject: boolean;
}

export interface ConfigFile {
  entries: ConfigEntry[];
  /** About the file as a whole. */
  findings: Finding[];
}

/** Throws a `UsageError` for a file that cannot be read, or that holds no server. */
export function readConfig(file: string): ConfigFile {
  const text = readUserFile(file);
  const refuse = (why: string): never => {
    throw new UsageError(printable(`${file}${why}`));
  };
  if (text.length > MAX_MIB * 2 ** 20) refuse(` is over ${MAX_MIB} MiB.`);
  if (/\.(toml|ya?ml)$/i.test(file)) refuse(" is not JSON. Use doctor -- <command> instead.");

  const findings = [...checkEncoding(file, text), ...checkSyntax(text, refuse)];
  const entries = entriesOf(parse(text, [], { allowTrailingComma: true }), resolve(file));
  if (entries.length === 0) {
    refuse(' names no server. Put each one, by name, in an object "mcpServers" or "servers".');
  }
  if (entries.length > MAX_SERVERS) refuse(` names over ${MAX_SERVERS} servers.`);
  return { entries, findings };
}

function checkEncoding(file: string, text: string): Finding[] {
  const start = readFileSync(file).subarray(0, 3).toString("hex");
  const evidence = [
    ...(start === "efbbbf" ? ["it starts with a byte-order mark"] : []),
    ...(/^(fffe|feff)/.test(start) ? ["it is UTF-16"] : []),
    ...(text.includes("\uFFFD") ? ["it has bytes that are not UTF-8"] : []),
  ];
  const fix = "Save it as UTF-8, with no byte-order mark.";
  const message = "A strict host will not read the file's encoding.";
  return evidence.length > 0 ? [warning("config", message, evidence, fix)] : [];
}

const SYNTAX_ERRORS: Record<string, string> = {
  InvalidEscapeCharacter: "a backslash must be doubled, as in C:\\\\Users",
  InvalidUnicode: "a backslash must be doubled, as in C:\\\\users",
  InvalidSymbol: "this is not JSON; names and text need straight double quotes",
  UnexpectedEndOfString: "this text has no closing quote",
  EndOfFileExpected: "there is more after the closing brace; merge the two objects",
};

/** Refuses a syntax error by its place. The line is not quoted, because it may hold a secret. */
function checkSyntax(text: string, refuse: (why: string) => never): Finding[] {
  const lenient: string[] = [];
  const repeated: string[] = [];
  const open: Set<string>[] = [];
  // The line of a comma that no value has followed yet.
  let comma: number | undefined;

  const begin = (): void => {
    comma = undefined;
    if (open.push(new Set()) > MAX_NESTING) refuse(` is nested over ${MAX_NESTING} levels deep.`);
  };
  const end = (): void => {
    if (comma !== undefined) lenient.push(`line ${comma + 1}: a trailing comma`);
    comma = undefined;
    open.pop();
  };
  visit(
    text,
    {
      onObjectBegin: begin,
      onArrayBegin: begin,
      onObjectEnd: end,
      onArrayEnd: end,
      onLiteralValue: () => void (comma = undefined),
      onSeparator(separator, _offset, _length, line) {
        if (separator === ",") comma = line;
      },
      onComment: (_offset, _length, line) => void lenient.push(`line ${line + 1}: a comment`),
      onObjectProperty(name, _offset, _length, line) {
        if (open.at(-1)?.has(name)) repeated.push(`line ${line + 1}: ${JSON.stringify(name)}`);
        open.at(-1)?.add(name);
      },
      onError(code, _offset, _length, line, column) {
        const name = printParseErrorCode(code);
        const cause = SYNTAX_ERRORS[name] ?? name.replace(/\B[A-Z]/g, " $&").toLowerCase();
        refuse(`, line ${line + 1}, column ${column + 1}: ${cause}.`);
      },
    },
    { allowTrailingComma: true, allowEmptyContent: true },
  );

  const findings: Finding[] = [];
  if (lenient.length > 0) {
    const fix = "Remove these, unless your host allows them, as VS Code does.";
    const message = "A strict host will not read the file: it is not plain JSON.";
    findings.push(warning("config", message, lenient.slice(0, 5), fix));
  }
  if (repeated.length > 0) {
    const message = "A name stands twice in one object, and only the last counts.";
    findings.push(warning("config", message, repeated.slice(0, 5), "Merge or rename them."));
  }
  return findings;
}

function entriesOf(root: unknown, file: string): ConfigEntry[] {
  if (!isObject(root)) return [];
  // In the home folder, .cursor holds the user's own file and not a project's.
  const inEditorFolder =
    [".vscode", ".cursor"].includes(basename(dirname(file))) &&
    dirname(dirname(file)) !== homedir();
  const here = {
    folder: inEditorFolder ? dirname(dirname(file)) : dirname(file),
    inProject: inEditorFolder || basename(file) === ".mcp.json",
  };
  const within = (servers: unknown, place = here): ConfigEntry[] =>
    fieldsOf(servers).map(([name, value]) => ({ name, value, ...place }));

  return [
    ...within(root.mcpServers),
    ...within(root.servers),
    // VS Code's settings.json.
    ...within(isObject(root.mcp) && root.mcp.servers),
    // Claude Code's ~/.claude.json.
    ...fieldsOf(root.projects).flatMap(([folder, project]) =>
      within(isObject(project) && project.mcpServers, { folder, inProject: true }),
    ),
  ];
}

function fieldsOf(value: unknown): [string, unknown][] {
  return isObject(value) ? Object.entries(value) : [];
}
