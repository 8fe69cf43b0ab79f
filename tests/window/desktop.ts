import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { expect, onTestFinished } from "vitest";
import { type Home, run } from "../support/home.ts";
import { eventually, freePort, stopAfterTest, untilListening } from "../support/processes.ts";

const FOLDER_DIALOG = "[Ff]older";

// Reports how to reach the session, which then lasts until its stdin closes.
const SESSION = `
  openbox >/dev/null & manager=$!
  WebKitWebDriver --port="$1" >/dev/null & driver=$!
  printf '%s\\t%s\\t%s\\n' "$DISPLAY" "$XAUTHORITY" "$DBUS_SESSION_BUS_ADDRESS"
  read -r _
  kill $driver $manager
`;

/** A private screen with a window manager, a session bus and a WebDriver, until the test ends. */
export class Desktop {
  private constructor(
    readonly env: NodeJS.ProcessEnv,
    readonly driverPort: number,
  ) {}

  static async start(home: Home): Promise<Desktop> {
    const port = await freePort();
    const env = {
      ...home.env,
      PATH: process.env.PATH,
      LANG: "C.UTF-8",
      NO_AT_BRIDGE: "1",
      TAURI_WEBVIEW_AUTOMATION: "true",
    };
    const screen = ["-a", "-s", "-screen 0 1440x1000x24"];
    const session = spawn(
      "xvfb-run",
      [...screen, "dbus-run-session", "--", "sh", "-c", SESSION, "sh", String(port)],
      {
        env,
        stdio: ["pipe", "pipe", "ignore"],
      },
    );
    const ended = once(session, "exit");
    onTestFinished(async () => {
      session.stdin.end();
      await ended;
    });

    // Some versions of xvfb-run mix stderr into stdout.
    for await (const line of createInterface(session.stdout)) {
      if (!/^:\d+\t/.test(line)) continue;
      const [DISPLAY, XAUTHORITY, DBUS_SESSION_BUS_ADDRESS] = line.split("\t");
      session.stdout.resume();
      await untilListening(port);
      return new Desktop({ ...env, DISPLAY, XAUTHORITY, DBUS_SESSION_BUS_ADDRESS }, port);
    }
    throw new Error("The desktop did not start. `cargo xtask test` installs what it needs.");
  }

  /** The IDs of the visible windows whose title matches a regular expression. */
  async windows(title: string): Promise<string[]> {
    // xdotool fails when it finds none.
    const found = await this.xdotool("search", "--onlyvisible", "--name", title).catch(() => "");
    return found.split("\n").filter(Boolean);
  }

  /** Waits for a window and gives it the keyboard. */
  async focus(title: string): Promise<string> {
    return eventually(async () => {
      const [id] = await this.windows(title);
      if (!id) throw new Error(`No window is called ${title}`);
      await this.xdotool("windowactivate", "--sync", id);
      return id;
    });
  }

  /** Opens a window that stands in for whatever else the person is doing, and gives it the keyboard. */
  openOtherApp(): Promise<string> {
    const args = ["-name", "Chat", "-geometry", "1400x960"];
    stopAfterTest(spawn("xev", args, { env: this.env, stdio: "ignore" }));
    return this.focus("^Chat$");
  }

  /** The ID of the window that is on top of all others. */
  async frontmost(): Promise<string> {
    const { stdout } = await run("xprop", ["-root", "_NET_CLIENT_LIST_STACKING"], { env: this.env });
    return String(Number(stdout.match(/0x[\da-f]+/g)?.at(-1)));
  }

  /** Answers GTK's own folder dialog with a folder of the home, as a person at the keyboard would. */
  async chooseFolder(name: string): Promise<void> {
    await this.focus(FOLDER_DIALOG);
    // It opens on Recent, where nothing can be chosen.
    await this.xdotool("key", "alt+Home", "ctrl+l");
    // Not the full path, since xdotool can drop a letter that the keyboard lacks.
    await this.xdotool("type", `~/${name}`);
    // The dialog ignores Return until it has looked the path up.
    await eventually(async () => {
      await this.xdotool("key", "Return");
      expect(await this.windows(FOLDER_DIALOG)).toEqual([]);
    });
  }

  async xdotool(...args: string[]): Promise<string> {
    return (await run("xdotool", args, { env: this.env })).stdout.trim();
  }
}
