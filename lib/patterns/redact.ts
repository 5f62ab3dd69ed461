// Takes secrets out of what is logged or printed. It goes by names and shapes, so a secret in
// free text, under no telling name, gets through.
import { isObject, MAX_NESTING, nestsTooDeeply, tryParseJson } from "./json.ts";

export const REDACTED = "[redacted]";

const SECRET_NAME =
  /(?:key|token|secret|password|passwd|passphrase|pwd|cookie|credential|authorization|codeverifier|jwt)s?$|^auth$/;
const HARMLESS_NAME =
  /^keys?$|tokens$(?<!(?:access|refresh|auth|api)tokens)|(?:progress|page|next|continuation)token$|(?:idempotency|public|sort|primary|cache)key$/;

// Every pattern is anchored or bounded, so that a long line takes linear time.
const SECRET_SHAPES: [RegExp, string][] = [
  [/\b((?:set-)?cookie[ \t]{0,4}:[ \t]{0,4})[^\r\n"]+/gi, `$1${REDACTED}`],
  [/\b(Bearer[ \t]{1,4})(?![a-z_]+=")[\w.~+/-]{8,}=*/gi, `$1${REDACTED}`],
  [/\b(Authorization\W{1,4}Basic[ \t]{1,4})[\w+/]+=*/gi, `$1${REDACTED}`],
  [/(?<![\w-])eyJ[\w-]{4,}\.[\w-]{4,}\.[\w-]*/g, REDACTED],
  [/(?<![\w-])(?:sk-|gh[pousr]_|github_pat_|xox[abp]-)[\w-]{16,}/g, REDACTED],
  [/(:\/\/[^\s/:@]{0,256}:)[^\s/@]{1,256}@/g, `$1${REDACTED}@`],
  [/([?&]key=)[^\s&"']+/g, `$1${REDACTED}`],
  [/-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^]*/g, REDACTED],
];
const ASSIGNED_NAME = /(?<![\w-])([\w-]{1,64})\\?["']?[ \t]{0,4}[=:][ \t]{0,4}/g;
const ASSIGNED_VALUE = /"(?:[^"\\]|\\.)*"?|'[^']*'?|(?:(?:Bearer|Basic) )?[^\s&,;}]+/y;

/** Whether a field, header, flag or variable of this name holds a secret. */
export function isSecretName(name: string): boolean {
  const letters = name.toLowerCase().replace(/[^a-z]/g, "");
  return SECRET_NAME.test(letters) && !HARMLESS_NAME.test(letters);
}

/** The values of the variables that are named like secrets, to be redacted wherever they appear. */
export function secretsIn(env: Record<string, string | undefined>): string[] {
  return Object.entries(env).flatMap(([name, value = ""]) =>
    isSecretName(name) && !/^(OLD)?PWD$/.test(name) && value.length >= 8 ? [value] : [],
  );
}

/** A copy of a JSON value without its secrets. `known` are secrets to find by their value. */
export function redact(value: unknown, known: string[] = [], depth = 0): unknown {
  if (depth > MAX_NESTING) return REDACTED;
  if (typeof value === "string") return redactString(value, known, depth);
  if (Array.isArray(value)) return value.map((item) => redact(item, known, depth + 1));
  if (!isObject(value)) return value;

  // Headers and variables often travel as { name, value }.
  const label = value.name ?? value.key;
  const labelled = typeof label === "string" && isSecretName(label);
  return Object.fromEntries(
    Object.entries(value).map(([name, child]) => {
      const secret = isSecretName(name) || (labelled && name === "value");
      return [name, secret && !holdsNoSecret(child) ? REDACTED : redact(child, known, depth + 1)];
    }),
  );
}

/** Redacts text that is not JSON, such as a log line. */
export function redactText(text: string, known: string[] = []): string {
  let result = text;
  for (const secret of known) result = result.replaceAll(secret, REDACTED);
  for (const [shape, replacement] of SECRET_SHAPES) result = result.replace(shape, replacement);
  return redactAssignments(result);
}

/** Redacts a command line, where a secret can also follow its flag: `--api-key VALUE`. */
export function redactCommand(words: string[], known: string[] = []): string[] {
  return words.map((word, index) => {
    const flag = words[index - 1] ?? "";
    const follows = /^--?[\w-]+$/.test(flag) && (isSecretName(flag) || flag === "--key");
    return follows ? REDACTED : redactString(word, known, 0);
  });
}

/** A tool's schema may describe an argument named `password`; that description is no secret. */
function holdsNoSecret(value: unknown): boolean {
  if (value === null || typeof value === "boolean") return true;
  const schemaWords = [
    "type",
    "title",
    "description",
    "format",
    "pattern",
    "minLength",
    "maxLength",
  ];
  return isObject(value) && Object.keys(value).every((key) => schemaWords.includes(key));
}

function redactString(text: string, known: string[], depth: number): string {
  const isJson = /^\s*[[{]/.test(text) && !nestsTooDeeply(text);
  const inner = isJson ? tryParseJson(text) : undefined;
  if (inner === undefined) return redactText(text, known);
  const clean = JSON.stringify(redact(inner, known, depth + 1));
  return clean === JSON.stringify(inner) ? text : clean;
}

function redactAssignments(text: string): string {
  let result = "";
  let copied = 0;
  for (const match of text.matchAll(ASSIGNED_NAME)) {
    if (match.index < copied || !isSecretName(match[1] ?? "")) continue;
    const start = (ASSIGNED_VALUE.lastIndex = match.index + match[0].length);
    const value = ASSIGNED_VALUE.exec(text)?.[0];
    if (value === undefined) continue;
    result += text.slice(copied, start) + REDACTED;
    copied = start + value.length;
  }
  return result + text.slice(copied);
}
