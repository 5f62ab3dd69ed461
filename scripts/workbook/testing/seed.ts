// Every property test draws the same cases on every run, so a failure can be reproduced.
import fc from "fast-check";

fc.configureGlobal({ seed: 4217 });
