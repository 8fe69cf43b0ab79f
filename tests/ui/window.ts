// The window in Chromium, with a stand-in for the desktop shell in front of the real sidecar.

import { join } from "node:path";
import axe from "axe-core";
import type { Locator, Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import type { Access } from "../../ui/src/lib/api.gen.ts";
import type { Method } from "../../ui/src/lib/backend.ts";
import { checkout, Home } from "../support/home.ts";
import { Assistant, stdioServer } from "../support/mcp.ts";
import { browser, origin } from "./browser.ts";
import { Gate } from "./gate.ts";
import { type Reply, Sidecar } from "./sidecar.ts";

export const SCREENSHOTS = join(checkout, "test-results/ui");

/** Each page, with a request that it cannot do without. */
export const PAGES = {
  Activity: "activity",
  Search: "folders",
  Folders: "folders",
  Assistants: "assistants",
  "Readable copies": "cache",
  Settings: "preferences",
} as const;

const SIZES = { usual: { width: 980, height: 680 }, smallest: { width: 720, height: 520 } };

type Listener = (event: { payload: unknown }) => void;

declare global {
  interface Window {
    axe: typeof axe;
    toShell(command: string, args: object): Promise<Reply>;
    fromShell(event: string, payload: unknown): void;
  }
}

/** Runs in the page: the little of Tauri that `@tauri-apps/api` builds on. */
function standInForTauri() {
  const listeners = new Map<string, Listener>();
  window.fromShell = (event, payload) => listeners.get(event)?.({ payload });
  Object.assign(window, {
    __TAURI_INTERNALS__: {
      transformCallback: (callback: Listener) => callback,
      async invoke(command: string, args: { event: string; handler: Listener }) {
        if (command === "plugin:event|listen") return listeners.set(args.event, args.handler).size;
        const reply = await window.toShell(command, args);
        // eslint-disable-next-line @typescript-eslint/only-throw-error -- Tauri rejects with plain data.
        if ("error" in reply) throw reply.error;
        return reply.result;
      },
    },
  });
}

export class AppWindow {
  readonly sidecar: Sidecar;
  /** What the native dialogs and the login item answer. */
  readonly answers: Record<string, unknown> = { pick_folders: [], start_at_login: false };
  /** Every command to the shell other than a request. */
  readonly commands: Record<string, unknown>[] = [];
  /** Alters replies, for states that this computer cannot be put in. */
  readonly overrides: Partial<Record<Method, (real: Reply) => Reply | Promise<Reply>>> = {};
  private readonly gates: Partial<Record<Method, Gate>> = {};
  private readonly methods: Method[] = [];

  private constructor(
    readonly home: Home,
    readonly page: Page,
  ) {
    // An event that finds the page closed or between loads is of no interest.
    this.sidecar = new Sidecar(home, (event) => void this.emit("sidecar", event).catch(() => undefined));
  }

  /** Opens on a computer where Porchlight has never run. */
  static async firstRun(home = new Home()): Promise<AppWindow> {
    const window = await AppWindow.create(home);
    await window.page.goto(origin);
    return window;
  }

  /** Opens past the first run, with Documents shared unless `access` is null. */
  static async open(access: Access | null = "read_write", home = new Home()): Promise<AppWindow> {
    const window = await AppWindow.create(home);
    const { sidecar } = window;
    const path = home.folder("Documents");
    if (access) await sidecar.ask("share_folder", { path, access, confirmed: false });
    await sidecar.prefer({ welcomed: true });
    await window.page.goto(origin);
    await window.heading("Activity").waitFor();
    return window;
  }

  private static async create(home: Home): Promise<AppWindow> {
    const page = await browser.newPage({
      viewport: SIZES.usual,
      deviceScaleFactor: Number(process.env.PORCHLIGHT_PICTURE_SCALE ?? 1),
      locale: "en-US",
      reducedMotion: "reduce",
      permissions: ["clipboard-read", "clipboard-write"],
    });
    page.setDefaultTimeout(60_000);
    const window = new AppWindow(home, page);

    // Breaches of the content security policy arrive as console errors.
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(origin) || faults.push(request.url()));
    onTestFinished(async ({ task }) => {
      if (task.result?.state === "fail") await window.screenshot(`failed ${task.name.replace(/\W+/g, " ")}`);
      await page.close();
      expect(faults).toEqual([]);
    });

    await page.exposeFunction("toShell", window.answer.bind(window));
    await page.addInitScript(standInForTauri);
    return window;
  }

  private async answer(command: string, args: Record<string, unknown>): Promise<Reply> {
    if (command === "request") {
      const request = args.request as { method: Method; params: object };
      this.methods.push(request.method);
      await this.gates[request.method]?.pass();
      const reply = await this.sidecar.send(request);
      return this.overrides[request.method]?.(reply) ?? reply;
    }
    this.commands.push({ command, ...args });
    if (command === "set_start_at_login") this.answers.start_at_login = args.enabled;
    return { result: this.answers[command] ?? null };
  }

  /** Keeps the page's requests from reaching the sidecar, until the gate is opened. */
  holdRequests(method: Method): Gate {
    return (this.gates[method] = new Gate());
  }

  /** Keeps the sidecar's replies from reaching the page, until the gate is opened. */
  holdReplies(method: Method): Gate {
    const gate = new Gate();
    this.overrides[method] = (reply) => gate.pass().then(() => reply);
    return gate;
  }

  /** Every request that the page has made up to now, in order. */
  async asked(): Promise<Method[]> {
    // It arrives behind whatever is already on its way.
    await this.page.evaluate(() => window.toShell("catch_up", {}));
    return [...this.methods];
  }

  /** As when the app is ended and started again. */
  async restart(meanwhile?: () => unknown): Promise<void> {
    await this.page.goto("about:blank");
    const start = await this.sidecar.crash();
    await meanwhile?.();
    start();
    await this.page.goto(origin);
  }

  resize(size: keyof typeof SIZES): Promise<void> {
    return this.page.setViewportSize(SIZES[size]);
  }

  emit(event: string, payload: unknown = null): Promise<void> {
    return this.page.evaluate(({ event, payload }) => window.fromShell(event, payload), { event, payload });
  }

  async drop(...paths: string[]): Promise<void> {
    await this.emit("tauri://drag-enter", { paths });
    await this.heading(/^Drop to/).waitFor();
    await this.emit("tauri://drag-drop", { paths });
  }

  /** As when the person comes back from another app. */
  refocus(): Promise<boolean> {
    return this.page.evaluate(() => window.dispatchEvent(new Event("focus")));
  }

  /** A real MCP client, started as the named assistant would start it. */
  assistant(id = "claude-desktop"): Promise<Assistant> {
    return Assistant.connect("legacy", stdioServer(this.home, "--client", id));
  }

  button(name: string | RegExp, within: Page | Locator = this.page): Locator {
    return within.getByRole("button", { name, exact: true });
  }

  heading(name: string | RegExp): Locator {
    return this.page.getByRole("heading", { name, exact: true });
  }

  get dialog(): Locator {
    return this.page.locator("dialog[open]").last();
  }

  click(name: string | RegExp, within?: Locator): Promise<void> {
    return this.button(name, within).click();
  }

  choose(name: string, within: Page | Locator = this.page): Promise<void> {
    return within.getByRole("radio", { name, exact: true }).click();
  }

  toggle(name: string): Promise<void> {
    return this.page.getByRole("switch", { name }).click();
  }

  async go(title: string): Promise<void> {
    await this.click(new RegExp(`^${title}`), this.page.getByRole("navigation"));
    await this.page.getByRole("heading", { level: 1, name: title }).waitFor();
  }

  async shows(text: string | RegExp, within = this.page.locator("body")): Promise<void> {
    await expect.poll(() => within.innerText()).toMatch(text);
  }

  clipboard(): Promise<string> {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async screenshot(name: string): Promise<void> {
    await this.page.screenshot({ path: join(SCREENSHOTS, `${name}.png`), animations: "disabled" });
  }

  /** In each theme: saves a screenshot, and expects axe to find nothing and nothing to spill sideways. */
  async inspect(name: string): Promise<void> {
    const { page } = this;
    if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
    await page.mouse.move(0, 0);
    for (const colorScheme of ["dark", "light"] as const) {
      await page.emulateMedia({ colorScheme });
      await this.screenshot(`${name}-${colorScheme}`);
      const { violations } = await page.evaluate(() =>
        window.axe.run({ preload: false, resultTypes: ["violations"] }),
      );
      const found = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
      expect.soft(found, `${name}, ${colorScheme}`).toEqual([]);
    }
    const spilling = await page
      .locator("html, main, main > *, [role=group], dialog, dialog > *")
      .evaluateAll((all) =>
        all.filter((box) => box.scrollWidth > box.clientWidth).map((box) => box.outerHTML.slice(0, 80)),
      );
    expect.soft(spilling, name).toEqual([]);
  }
}
