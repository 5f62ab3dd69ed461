// Runs one check on many files in one process, which loads the SDK only once:
// run-checks.ts CHECK RESULTS WORK…. Each verdict is a line of RESULTS. A crash ends the run early.
import { appendFileSync } from "node:fs";
import { importFunction, NotYet } from "#lib/exercise";

const [checkFile = "", resultsFile = "", ...workFiles] = process.argv.slice(2);
const check = await importFunction(checkFile, "check");

for (const work of workFiles) {
  const advice = await Promise.resolve(check(work)).then(
    () => null,
    (error: unknown) => (error instanceof NotYet ? error.message : ""),
  );
  appendFileSync(resultsFile, `${JSON.stringify(advice)}\n`);
}
process.exit(0);
