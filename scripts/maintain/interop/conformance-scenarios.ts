// Which parts of the conformance suite can judge the finished server. The suite was written for a
// server with fixtures, such as a tool named test_simple_text, and the shop must not grow those.

const BOTH = ["tools-list", "resources-list", "prompts-list", "dns-rebinding-protection"];

export const APPLICABLE: Record<string, string[]> = {
  "2026-07-28": [
    ...BOTH,
    "server-stateless",
    "caching",
    "http-header-validation",
    "sep-2164-resource-not-found",
    "server-sse-multiple-streams",
    "input-required-result-unsupported-methods",
  ],
  "2025-11-25": [...BOTH, "server-initialize", "ping"],
};

/** The checks within server-stateless that call a fixture tool. */
export const FIXTURE_CHECKS = [
  "sep-2575-server-rejects-undeclared-capability",
  "sep-2575-missing-capability-http-400",
  "sep-2575-http-server-no-independent-requests-on-stream",
  "sep-2575-server-no-log-without-loglevel",
  "sep-2575-server-sends-prompts-list-changed-on-subscription",
  "sep-2575-server-sends-tools-list-changed-on-subscription",
];

/** What a scenario outside `APPLICABLE` needs. */
export function needOf(scenario: string): string {
  if (/^server-(session|sse)-/.test(scenario)) return "sessions";
  if (scenario === "logging-set-level") return "the deprecated logging feature";
  return "fixture tools, prompts or resources";
}
