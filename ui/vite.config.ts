import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [svelte({ configFile: false })],
  build: {
    // The oldest web views the window is built for. Both have <dialog>.
    target: ["safari15.4", "chrome110"],
    modulePreload: { polyfill: false },
    license: { fileName: "third-party-licenses.md" },
  },
});
