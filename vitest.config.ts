import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{chapters,lib,scripts}/**/*.test.ts"],
    // Most tests wait for a process of their own, so one worker more than there are cores pays.
    maxWorkers: Math.min(availableParallelism() + 1, 8),
    setupFiles: ["scripts/workbook/testing/seed.ts"],
    // Many tests start real processes. These limits catch a hang; they do not measure speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
