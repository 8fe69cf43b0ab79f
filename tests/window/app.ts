import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { checkout, Home, run } from "../support/home.ts";
import { eventually } from "../support/processes.ts";
import { installClaude } from "../ui/fixtures.ts";
import { Desktop } from "./desktop.ts";

export const appBinary = process.env.PORCHLIGHT_APP ?? join(checkout, "target/debug/porchlight-app");
export const TITLE = "^Porchlight$";

/** WebDriver's name for the ID of an element. */
const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";

const UNTIL_DRAWN = `
  const frame = () => new Promise(requestAnimationFrame);
  const ending = document.getAnimations().filter((one) => one.effect.getTiming().iterations === 1);
  Promise.allSettled([document.fonts.ready, ...ending.map((one) => one.finished)])
    .then(frame).then(frame).then(frame).then(arguments[0]);
`;

async function webDriver<T>(method: string, url: string, body?: object): Promise<T> {
  const response = await fetch(url, { method, body: body && JSON.stringify(body) });
  const { value } = (await response.json()) as { value: T };
  if (!response.ok) throw new Error(`${JSON.stringify(body)}: ${JSON.stringify(value)}`);
  return value;
}

async function isRunning(pid: number): Promise<boolean> {
  // ps fails when there is no such process, and Z marks one that has ended.
  const { stdout } = await run("ps", ["-o", "state=", String(pid)]).catch(() => ({ stdout: "Z" }));
  return !stdout.includes("Z");
}

export async function untilEnded(pids: number[]): Promise<void> {
  for (const pid of pids) await expect.poll(() => isRunning(pid)).toBe(false);
}

/** The real app, driven through WebKit's WebDriver until the test ends. */
export class App {
  private ended = false;

  private constructor(
    private readonly pid: string,
    private readonly session: string,
  ) {}

  static async launch(desktop: Desktop): Promise<App> {
    const sessions = `http://127.0.0.1:${desktop.driverPort}/session`;
    const capabilities = { alwaysMatch: { "webkitgtk:browserOptions": { binary: appBinary, args: [] } } };
    const { sessionId } = await webDriver<{ sessionId: string }>("POST", sessions, { capabilities });
    const pid = await desktop.xdotool("getwindowpid", await desktop.focus(TITLE));
    const app = new App(pid, `${sessions}/${sessionId}`);
    onTestFinished(async ({ task }) => {
      // A window that cannot be pictured must still be closed.
      if (task.result?.state === "fail") await app.screenshot("failure").catch(() => undefined);
      await app.end();
    });
    return app;
  }

  async end(): Promise<void> {
    if (this.ended) return;
    this.ended = true;
    const sidecars = await this.sidecars();
    // The driver's session ends with its window, which a test may have closed.
    await webDriver("DELETE", this.session).catch(() => undefined);
    try {
      process.kill(Number(this.pid));
    } catch (error) {
      // It can end by itself at any moment now.
      if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
    }
    // One that outlived its home folder would create it again.
    await untilEnded([Number(this.pid), ...sidecars]);
  }

  /** Clicks the button with this label, once it is there and enabled. */
  async click(label: string): Promise<void> {
    const named = `normalize-space() = "${label}" or @aria-label = "${label}"`;
    const button = await this.find(`//button[${named}][not(@aria-disabled = "true")]`);
    await this.post(`element/${button}/click`, {});
  }

  /** Clicks a switch, and waits until it shows its new position. */
  async flip(label: string, to: "on" | "off"): Promise<void> {
    await this.click(label);
    await this.find(`//button[@aria-label = "${label}"][@aria-checked = "${String(to === "on")}"]`);
  }

  async choose(option: string): Promise<void> {
    await this.post(`element/${await this.find(`//option[normalize-space() = "${option}"]`)}/click`, {});
  }

  text(): Promise<string> {
    return this.post("execute/sync", { script: "return document.body.innerText", args: [] });
  }

  async shows(text: string | RegExp): Promise<void> {
    await expect.poll(() => this.text()).toMatch(text);
  }

  /** Saves `test-results/window/<name>.png`. */
  async screenshot(name: string): Promise<void> {
    // WebKit hands over the last frame it drew, which can be behind the page.
    await this.post("execute/async", { script: UNTIL_DRAWN, args: [] });
    const folder = join(checkout, "test-results/window");
    mkdirSync(folder, { recursive: true });
    writeFileSync(
      join(folder, `${name}.png`),
      await webDriver<string>("GET", `${this.session}/screenshot`),
      "base64",
    );
  }

  /** The process IDs of this app's sidecars. */
  sidecars(): Promise<number[]> {
    return this.children(" serve$");
  }

  webViews(): Promise<number[]> {
    return this.children("WebKitWebProcess");
  }

  /** With the process that does their networking. */
  webKitProcesses(): Promise<number[]> {
    return this.children("WebKit");
  }

  private async children(command: string): Promise<number[]> {
    // pgrep fails when it finds none.
    const { stdout } = await run("pgrep", ["--parent", this.pid, "--full", command]).catch(() => ({
      stdout: "",
    }));
    return stdout.split("\n").filter(Boolean).map(Number);
  }

  private async find(xpath: string): Promise<string> {
    const query = { using: "xpath", value: xpath };
    return (await eventually(() => this.post<Record<typeof ELEMENT, string>>("element", query)))[ELEMENT];
  }

  private post<T>(command: string, body: object): Promise<T> {
    return webDriver("POST", `${this.session}/${command}`, body);
  }
}

/** The app on a new computer that has Documents and Claude Desktop. */
export async function launch() {
  const home = new Home();
  home.folder("Documents");
  installClaude(home);
  const desktop = await Desktop.start(home);
  return { home, desktop, app: await App.launch(desktop) };
}
