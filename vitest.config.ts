import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["{chapters,lib,scripts}/**/*.test.ts"],
    setupFiles: ["scripts/workbook/testing/seed.ts"],
    // Many tests start real processes. These limits catch a hang; they do not measure speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
