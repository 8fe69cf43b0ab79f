import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";
import { eventually } from "./processes.ts";

export const checkout = resolve(import.meta.dirname, "../..");
export const executableSuffix = process.platform === "win32" ? ".exe" : "";
export const serverBinary =
  process.env.PORCHLIGHT_BIN ?? join(checkout, "target/debug", `porchlight${executableSuffix}`);

export const run = promisify(execFile);

/** A throwaway home folder, with a space and an accent in its name. It is removed when the test ends. */
export class Home {
  readonly root = realpathSync.native(mkdtempSync(join(tmpdir(), "Zoë ")));

  /** All the environment that Porchlight gets: no `PATH`, and nothing that leads to the real home. */
  readonly env: Record<string, string> = {
    HOME: this.root,
    PORCHLIGHT_HOME: this.path(".porchlight"),
    // Left unset, it would default to the real session's bus, and so to the real keyring.
    DBUS_SESSION_BUS_ADDRESS: "unix:path=/dev/null",
    ...(process.platform === "win32" && {
      USERPROFILE: this.root,
      APPDATA: this.path("AppData/Roaming"),
      LOCALAPPDATA: this.path("AppData/Local"),
    }),
  };

  constructor() {
    // These run last to first, so whatever uses the folder has been stopped, though its children may linger.
    onTestFinished(() => eventually(() => rmSync(this.root, { recursive: true, force: true })));
  }

  path(relative: string): string {
    return resolve(this.root, relative);
  }

  /** Creates a folder and returns its full path. */
  folder(relative: string): string {
    mkdirSync(this.path(relative), { recursive: true });
    return this.path(relative);
  }

  /** Creates a file and returns its full path. */
  write(relative: string, contents: string | Uint8Array): string {
    this.folder(dirname(relative));
    writeFileSync(this.path(relative), contents);
    return this.path(relative);
  }

  read(relative: string): string {
    return readFileSync(this.path(relative), "utf8");
  }

  /** Runs the command line and returns what it prints. Throws if it fails. */
  async porchlight(...args: string[]): Promise<string> {
    return (await run(serverBinary, args, { env: this.env, cwd: this.root })).stdout;
  }
}
