/** The commits that were released. */
export const RELEASES = ["e58c0a2"];

/** Released examples that still run but print something else, each with the fault that was fixed. */
export const CORRECTED: Record<string, string> = {};
