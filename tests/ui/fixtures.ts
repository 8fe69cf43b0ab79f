import { rmSync, truncateSync } from "node:fs";
import { dirname } from "node:path";
import { type Home, run } from "../support/home.ts";
import { Assistant, type Command } from "../support/mcp.ts";

const HISTORY = ".porchlight/history/history.db";

const APP_SETTINGS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "Library/Application Support",
  win32: "AppData/Roaming",
};

export const CLAUDE_CONFIG = `${APP_SETTINGS[process.platform] ?? ".config"}/Claude/claude_desktop_config.json`;

export function installClaude(home: Home): void {
  home.folder(dirname(CLAUDE_CONFIG));
}

export function claudeEntry(home: Home): Command {
  const config = JSON.parse(home.read(CLAUDE_CONFIG)) as { mcpServers: { porchlight: Command } };
  return config.mcpServers.porchlight;
}

/** Starts the server as Claude Desktop would: from the entry in its configuration and nothing else. */
export function startClaude(home: Home): Promise<Assistant> {
  return Assistant.connect("legacy", { env: { HOME: home.root }, ...claudeEntry(home) });
}

/** Cuts it short, as a power cut can. */
export async function damageHistory(home: Home): Promise<void> {
  await rewriteHistory(home, "PRAGMA wal_checkpoint(TRUNCATE)");
  truncateSync(home.path(HISTORY), 1000);
  for (const log of ["-wal", "-shm"]) rmSync(home.path(HISTORY + log), { force: true });
}

/** Gives the history a past, which no request can. Node 20 has no SQLite of its own. */
export async function rewriteHistory(home: Home, sql: string): Promise<void> {
  const script = "import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=30).executescript(sys.argv[2])";
  await run("python3", ["-c", script, home.path(HISTORY), sql]);
}
