// What doctor finds, and how it is printed. docs/doctor.md describes the JSON form.
import { printable } from "../patterns/text.ts";

export type Check =
  "config" | "start" | "stdout" | "authorization" | "revisions" | "lists" | "origin" | "shutdown";

export interface Finding {
  check: Check;
  level: "ok" | "warning" | "failure";
  /** Our own words. What a server or a file said belongs in `evidence`, which is redacted. */
  message: string;
  evidence: string[];
  fix: string | null;
}

export interface Diagnosis {
  /** The protocol revisions on which the server answered. */
  revisions: string[];
  findings: Finding[];
}

export interface ServerReport extends Diagnosis {
  /** Its name in a configuration file. */
  name: string | null;
  /** The command or URL, redacted. Null when the server was not tried. */
  target: string | null;
}

export function ok(check: Check, message: string, evidence: string[] = []): Finding {
  return { check, level: "ok", message, evidence, fix: null };
}

export function warning(check: Check, message: string, evidence: string[], fix: string): Finding {
  return { check, level: "warning", message, evidence, fix };
}

export function failure(check: Check, message: string, evidence: string[], fix: string): Finding {
  return { check, level: "failure", message, evidence, fix };
}

export function hasFailure(findings: Finding[]): boolean {
  return findings.some(({ level }) => level === "failure");
}

/** Drops repeats: a server is examined once for each revision, and often shows a fault twice. */
export function distinct(findings: Finding[]): Finding[] {
  return findings.filter(
    (finding, index) => findings.findIndex(({ message }) => message === finding.message) === index,
  );
}

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

const LABELS = { ok: "ok  ", warning: "WARN", failure: "FAIL" };

export function printFindings(findings: Finding[]): string {
  return findings
    .flatMap(({ check, level, message, evidence, fix }) => [
      `${LABELS[level]}  ${check}: ${message}`,
      ...evidence.map((line) => `        ${line}`),
      ...(fix ? [`        fix: ${fix}`] : []),
    ])
    .map(printable)
    .join("\n");
}
