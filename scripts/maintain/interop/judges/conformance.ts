// The official conformance suite against `serve --http`, at both revisions.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { readJson } from "#lib/system/json-file";
import { scratchFolder } from "#lib/scratch";
import { APPLICABLE, FIXTURE_CHECKS, needOf } from "../conformance-scenarios.ts";
import { binOf, installPackage } from "../install.ts";
import { findNode24 } from "../node-24.ts";
import { type Finished, lastWords, runProgram } from "#lib/system/run-program";
import { serveOverHttp } from "../served.ts";

const VERSION = "0.2.0-alpha.12";

const Check = z.object({
  id: z.string(),
  status: z.string(),
  description: z.string(),
  errorMessage: z.string().optional(),
});

type Suite = (...args: string[]) => Promise<Finished>;

export async function judge(): Promise<void> {
  const node = await findNode24();
  const folder = await installPackage("@modelcontextprotocol/conformance", VERSION);
  const suite: Suite = (...args) => runProgram(node.path, [binOf(folder, "conformance"), ...args]);
  using server = await serveOverHttp();

  const faults: string[] = [];
  for (const [revision, scenarios] of Object.entries(APPLICABLE)) {
    for (const scenario of scenarios) {
      const label = `${revision} ${scenario}`;
      const checks = await runScenario(suite, server.url, revision, scenario);
      const judged = checks.filter(({ id }) => !FIXTURE_CHECKS.includes(id));
      const passed = judged.filter(({ status }) => status === "SUCCESS").length;
      const skipped = checks.length - judged.length;
      console.log(`  ${label}: ${passed} passed${skipped ? `, ${skipped} need fixtures` : ""}`);

      if (passed === 0) faults.push(`${label}: no check passed`);
      for (const { id, status, description, errorMessage } of judged) {
        if (status !== "FAILURE" && status !== "WARNING") continue;
        faults.push(`${label}: ${status} of ${id}: ${errorMessage ?? description}`);
      }
    }
    await reportNotApplicable(suite, revision, scenarios);
  }
  assert(faults.length === 0, faults.join("\n"));
}

/** The exit code says too little: it ignores a warning, and counts a missing fixture. */
async function runScenario(
  suite: Suite,
  url: string,
  revision: string,
  scenario: string,
): Promise<z.infer<typeof Check>[]> {
  await using results = await scratchFolder();
  const which = ["--scenario", scenario, "--spec-version", revision];
  const finished = await suite("server", "--url", url, ...which, "--output-dir", results.path);
  const [saved] = readdirSync(results.path);
  assert(saved, `${revision} ${scenario} did not run.\n${lastWords(finished)}`);
  return readJson(join(results.path, saved, "checks.json"), z.array(Check));
}

async function reportNotApplicable(suite: Suite, revision: string, run: string[]): Promise<void> {
  const listing = await suite("list", "--server", "--spec-version", revision);
  const all = listing.stdout.match(/(?<=^ {2}- )\S+/gm);
  assert(all, `The suite listed no scenarios for ${revision}.\n${lastWords(listing)}`);

  const rest = all.filter((scenario) => !run.includes(scenario));
  for (const need of new Set(rest.map(needOf))) {
    const names = rest.filter((scenario) => needOf(scenario) === need);
    console.log(`  ${revision} not applicable (${names.length}), for want of ${need}:`);
    console.log(`${names.join(", ")} `.replace(/(.{1,95}) /g, "    $1\n").trimEnd());
  }
}
