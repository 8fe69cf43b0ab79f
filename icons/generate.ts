/** Draws every icon file from its SVG source. Run with `npm run icons`. */
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { run } from "@tauri-apps/cli";

const APP_FILES = ["32x32.png", "128x128.png", "128x128@2x.png", "icon.png", "icon.icns", "icon.ico"];
const TRAY_STATES = ["ready", "working", "paused", "attention"];
/** Named after the ink: dark for light bars and as the macOS template, light for dark bars. */
const INKS = { dark: "#000", light: "#fff" };

const icons = import.meta.dirname;
const scratch = mkdtempSync(join(tmpdir(), "porchlight-icons-"));

async function draw(source: string, ...options: string[]) {
  await run(["icon", source, "--output", scratch, ...options], "tauri");
}

try {
  await draw(join(icons, "app.svg"));
  for (const file of APP_FILES) copyFileSync(join(scratch, file), join(icons, file));

  for (const state of TRAY_STATES) {
    const shape = readFileSync(join(icons, "tray", `${state}.svg`), "utf8");
    for (const [name, ink] of Object.entries(INKS)) {
      const inked = join(scratch, "inked.svg");
      writeFileSync(inked, shape.replaceAll("currentColor", ink));
      await draw(inked, "--png", "64");
      copyFileSync(join(scratch, "64x64.png"), join(icons, "tray", `${state}-${name}.png`));
    }
  }
} finally {
  rmSync(scratch, { recursive: true });
}
