/** The commits that were released. */
export const RELEASES = ["e58c0a2"];

/** Released examples that still run but print something else, each with the fault that was fixed. */
export const CORRECTED: Record<string, string> = {
  "chapters/03-stdio-in-production/doctor-examines-each-server.ts":
    "Doctor did not check tools, and its advice to a 2025 server fitted only TypeScript.",
  "chapters/08-streamable-http/doctor-checks-a-url.ts":
    "Doctor did not check tools, and after a 401 it did not say how to send a token.",
  "chapters/10-the-host/user-confirms-not-the-model.ts":
    "The host did not show the user the field that a yes would tick.",
  "chapters/12-two-revisions/one-endpoint-both-revisions.ts":
    "A 2025 client over HTTP could not confirm a refund.",
};
