/** The commits that were released. */
export const RELEASES = ["e58c0a2"];

/** Released examples that still run but print something else, each with the fault that was fixed. */
export const CORRECTED: Record<string, string> = {
  "chapters/12-two-revisions/one-endpoint-both-revisions.ts":
    "A 2025 client over HTTP could not confirm a refund.",
};
