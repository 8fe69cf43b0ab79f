import { dirname } from "node:path";
import { type Home, run } from "../support/home.ts";

const APP_SETTINGS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "Library/Application Support",
  win32: "AppData/Roaming",
};

export const CLAUDE_CONFIG = `${APP_SETTINGS[process.platform] ?? ".config"}/Claude/claude_desktop_config.json`;

export function installClaude(home: Home): void {
  home.folder(dirname(CLAUDE_CONFIG));
}

/** Gives the history a past, which no request can. Node 20 has no SQLite of its own. */
export async function rewriteHistory(home: Home, sql: string): Promise<void> {
  const script = "import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=30).executescript(sys.argv[2])";
  await run("python3", ["-c", script, home.path(".porchlight/history/history.db"), sql]);
}
