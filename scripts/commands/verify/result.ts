export type Verdict =
  | "passed"
  | "updated"
  | "mismatch"
  | "crash"
  | "timeout"
  | "too-much-output"
  | "unstable"
  | "missing"
  | "orphaned"
  | "stale-lesson"
  | "skipped";

/** The verdict on an example, an expected file or a page. */
export interface Result {
  path: string;
  verdict: Verdict;
  details: string[];
}

export function failed({ verdict }: Result): boolean {
  return !["passed", "updated", "skipped"].includes(verdict);
}
