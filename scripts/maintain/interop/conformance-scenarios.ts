// What is expected of each of the conformance suite's scenarios, where that is not a plain pass.

export const REVISIONS = ["2026-07-28", "2025-11-25"];

/** The scenarios that need no fixture, and so can test the finished server too. */
export const FINISHED_SERVER = [
  "caching",
  "dns-rebinding-protection",
  "http-header-validation",
  "input-required-result-unsupported-methods",
  "ping",
  "prompts-list",
  "resources-list",
  "sep-2164-resource-not-found",
  "server-initialize",
  "server-session-lifecycle",
  "server-sse-multiple-streams",
  "server-stateless",
  "tools-list",
];

/** The checks within server-stateless that call a fixture tool. */
export const FIXTURE_CHECKS = [
  "sep-2575-server-rejects-undeclared-capability",
  "sep-2575-missing-capability-http-400",
  "sep-2575-http-server-no-independent-requests-on-stream",
  "sep-2575-server-no-log-without-loglevel",
  "sep-2575-server-sends-prompts-list-changed-on-subscription",
  "sep-2575-server-sends-tools-list-changed-on-subscription",
];

/** The client scenarios of the two extensions that chapter 9 teaches. */
export const EXTENSIONS = [
  "auth/client-credentials-basic",
  "auth/enterprise-managed-authorization",
];

/** The client scenarios in which a correct client gives up, and the reason that it must give. */
export const MUST_STOP: Record<string, RegExp> = {
  "auth/iss-normalized": /Issuer mismatch in authorization response/,
  "auth/iss-supported-missing": /Issuer mismatch in authorization response/,
  "auth/iss-unexpected": /Issuer mismatch in authorization response/,
  "auth/iss-wrong-issuer": /Issuer mismatch in authorization response/,
  "auth/metadata-issuer-mismatch": /Issuer mismatch in authorization server metadata/,
  "auth/resource-mismatch": /Protected resource .* does not match/,
  "auth/scope-retry-limit": /Unauthorized/,
};

/** The checks that do not pass, by scenario. One that starts to pass must be taken off the list. */
export const KNOWN_FAULTS: Record<string, { checks: string[]; cause: string }> = {
  "server-sse-polling": {
    checks: ["server-sse-priming-event", "server-sse-retry-field"],
    cause: "two warnings, because our sessions keep no events, so no stream can be resumed",
  },
};
