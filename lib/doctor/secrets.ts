// Keeps secrets out of a report. A server may repeat what it was given, so values are hunted too.
import { shorten } from "../patterns/text.ts";
import { isSecretName, REDACTED, redactCommand, redactText } from "../patterns/redact.ts";
import type { Finding } from "./report.ts";

const MAX_EVIDENCE_LENGTH = 300;

/** The values of variables or headers to hide. A name does not always tell, so most are hidden. */
export function secretValues(named: Record<string, string>): string[] {
  return Object.entries(named).flatMap(([name, value]) => {
    const parts = [value, value.replace(/^(Bearer|Basic|Token) +/i, ""), ...value.split(/\r?\n/)];
    const inUrl = isUrl(value) ? secretsInUrl(value) : [];
    return [...parts.filter((part) => isLongEnough(name, part)), ...inUrl];
  });
}

/** The parts of a command line that are secret by their flag or their shape. */
export function secretsInCommand(words: string[]): string[] {
  const redacted = redactCommand(words);
  return words.flatMap((word, index) => {
    if (isUrl(word)) return secretsInUrl(word);
    if (redacted[index] === REDACTED) return word.length >= 4 ? [word] : [];
    const value = word.replace(/^[\w-]+(=|: *)/, "");
    return redacted[index] !== word || looksRandom(value) ? secretValues({ secret: value }) : [];
  });
}

/** Hosted servers often put their key in the query or the path. */
export function secretsInUrl(text: string): string[] {
  const { password, pathname, searchParams } = new URL(text);
  return [
    ...[...searchParams, ["password", password]].flatMap(([name = "", value = ""]) =>
      isLongEnough(name, value) ? [value] : [],
    ),
    ...pathname.split("/").filter(looksRandom),
  ];
}

/** Hiding a very short value wherever it stands would make the evidence unreadable. */
function isLongEnough(name: string, value: string): boolean {
  return value.trim().length >= (isSecretName(name) ? 4 : 8);
}

function isUrl(text: string): boolean {
  return /^[\w+]+:\/\//.test(text) && URL.canParse(text);
}

function looksRandom(text: string): boolean {
  return /^[\w=+-]{20,}$/.test(text) && /\d\D+\d+\D+\d/.test(text.slice(0, 200));
}

/** Redacts text. A secret is found as given, and as JSON or a URL would spell it. */
export function hide(text: string, secrets: string[]): string {
  const spellings = secrets.flatMap((secret) => [
    secret,
    JSON.stringify(secret).slice(1, -1),
    encodeURIComponent(Buffer.from(secret).toString()),
  ]);
  // The longest goes first, because one secret can hold another.
  return redactText(
    text,
    [...new Set(spellings)].sort((a, b) => b.length - a.length),
  );
}

/** Redacts the evidence, and only then cuts it: half a secret would no longer be found. */
export function hideInFindings(findings: Finding[], secrets: string[]): Finding[] {
  return findings.map((finding) => ({
    ...finding,
    evidence: finding.evidence.map((line) => shorten(hide(line, secrets), MAX_EVIDENCE_LENGTH)),
  }));
}
