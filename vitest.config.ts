import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{chapters,lib,scripts}/**/*.test.ts"],
    // Most tests wait for a process of their own, so one worker more than there are cores pays.
    maxWorkers: Math.min(availableParallelism() + 1, 8),
    // Loading the SDK anew for each file would take longer than most files' tests. So files share a
    // process, and each must undo what it changes there.
    isolate: false,
    setupFiles: ["scripts/workbook/testing/seed.ts"],
    // Many tests start real processes. These limits catch a hang; they do not measure speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
