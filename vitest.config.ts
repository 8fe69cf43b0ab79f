import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    // These tests start real servers, browsers and windows, so they take turns and get time.
    fileParallelism: false,
    testTimeout: 300_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } },
  },
});
