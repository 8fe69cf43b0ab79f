import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [svelte({ configFile: false })],
  build: {
    // The oldest web view we meet is the one in macOS 12.
    target: ["safari15.4", "chrome110"],
    modulePreload: { polyfill: false },
  },
});
