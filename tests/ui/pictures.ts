// Makes the guide's pictures from the tests' screenshots. Run with `npm run pictures`; it needs pngquant,
// and on Linux the font Inter.

import { execFileSync, execSync } from "node:child_process";
import { mkdirSync } from "node:fs";

const PICTURES = [
  "welcome-chosen-light",
  "welcome-connect-light",
  "activity-light",
  "activity-dark",
  "compare-light",
  "search-light",
  "folders-light",
  "approval-light",
  "cache-light",
];

execSync("npm run build && npm run test:ui -- welcome tour", {
  stdio: "inherit",
  env: { ...process.env, PORCHLIGHT_PICTURE_SCALE: "1.5" },
});
mkdirSync("docs/images", { recursive: true });
for (const name of PICTURES) {
  const output = `docs/images/${name.replace(/-chosen|-light/g, "")}.png`;
  execFileSync("pngquant", [
    "--force",
    "--strip",
    "--speed=1",
    "--output",
    output,
    `test-results/ui/${name}.png`,
  ]);
}
