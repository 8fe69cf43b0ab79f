import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    // These tests start real servers, browsers and windows, so they take turns and get time.
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 20_000 } },
  },
});
