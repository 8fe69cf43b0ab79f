import { expect, test } from "vitest";
import type { Reply } from "./sidecar.ts";
import { AppWindow, PAGES } from "./window.ts";

test("Pause refuses the very next call, and Resume lets it through", async () => {
  const window = await AppWindow.open();
  const path = window.home.write("Documents/note.txt", "hello");
  const claude = await window.assistant();

  await window.click("Pause");
  await window.shows("Assistants cannot read or change anything");
  expect(await claude.attempt("read_file", { path })).toMatchObject({ failed: true });
  await window.inspect("paused");

  await window.button("Resume", window.page.getByRole("group", { name: "Activity" })).waitFor();
  await window.button("Resume", window.page.getByRole("main")).first().click();
  await window.shows("Ready");
  expect(await window.button("Resume").count()).toBe(0);
  expect(await claude.call("read_file", { path })).toBe("hello");
});

test("after the sidecar restarts, the window shows what happened meanwhile", async () => {
  const window = await AppWindow.open();
  await window.heading("Now for an assistant").waitFor();
  const restart = await window.sidecar.crash();
  await window.shows("Porchlight is starting again");
  await (await window.assistant()).call("read_file", { path: window.home.write("Documents/note.txt", "hi") });

  restart();
  await window.shows("note.txt");
  expect(await window.page.getByText("starting again").count()).toBe(0);
});

test("damaged settings are explained, and can be reset", async () => {
  const window = await AppWindow.open();
  window.home.write(".porchlight/settings.json", "{ oops");
  await window.page.reload();
  await window.shows("Needs attention");
  await window.inspect("damaged");

  await window.click("Reset settings…");
  await window.click("Start afresh");
  await window.heading("Welcome to Porchlight").waitFor();
});

test.for(Object.entries(PAGES))("%s explains a failure, and recovers", async ([title, method]) => {
  const window = await AppWindow.open();
  await window.go(title);
  window.overrides[method] = () => ({ error: { code: "ERR_INTERNAL", message: "The disk did not answer." } });
  await window.refocus();
  await window.shows("The disk did not answer.", window.page.getByRole("alert"));
  await window.inspect(`error-${title}`);

  window.overrides[method] = undefined;
  await window.click("Try again");
  await window.page.getByRole("alert").waitFor({ state: "detached" });
});

test("a slow answer shows as loading, and long work as progress", async () => {
  const window = await AppWindow.open();
  const status = await window.sidecar.ask("status");
  const work = [
    { id: 1, actor: "Claude", message: "Copying Photos", done: 340, total: 1000 },
    { id: 2, actor: "Cursor", message: "Searching Documents", done: 12, total: null },
  ];
  window.overrides.status = () => ({ result: { ...status, work } });
  window.overrides.activity = () => new Promise<Reply>(() => undefined);
  await window.page.reload();

  await window.page.getByRole("status", { name: "Loading" }).waitFor();
  const bar = window.page.getByRole("progressbar", { name: "Copying Photos" });
  expect(await bar.getAttribute("aria-valuenow")).toBe("34");
  // The width is set through the CSSOM, which the content security policy allows.
  const [track, filled] = [await bar.boundingBox(), await bar.locator("span").boundingBox()];
  expect((filled?.width ?? NaN) / (track?.width ?? NaN)).toBeCloseTo(0.34);
  await window.inspect("loading");
});

test("the keyboard alone changes page, changes access, looks at a change and undoes it", async () => {
  const window = await AppWindow.open();
  const { keyboard } = window.page;
  const path = window.home.write("Documents/soup.md", "leeks");
  await (await window.assistant()).call("write_file", { path, content: "onions" });
  await window.button(/^Undo: Claude/).waitFor();

  const focused = () => window.page.locator(":focus").ariaSnapshot();
  async function tabTo(control: RegExp) {
    for (let presses = 0; presses < 30; presses++) {
      await keyboard.press("Tab");
      if (control.test(await focused())) return;
    }
    throw new Error(`Tab never reached ${control.source}`);
  }

  await tabTo(/^- '?button "Claude/);
  await keyboard.press("Enter");
  await window.button("Before and after: soup.md").waitFor();
  await tabTo(/^- '?button "Before and after/);
  await keyboard.press("Enter");
  await window.shows("leeks", window.dialog);
  await keyboard.press("Escape");
  await expect.poll(focused).toMatch(/^- '?button "Before and after/);

  await keyboard.press("Shift+Tab");
  await keyboard.press("Space");
  await expect.poll(() => window.home.read(path)).toBe("leeks");
  expect(await focused()).toMatch(/^- '?button "Claude/);

  await keyboard.press("ControlOrMeta+f");
  expect(await focused()).toContain("searchbox");
  await keyboard.press("ControlOrMeta+3");
  await tabTo(/^- radio "Can change"/);
  await keyboard.press("ArrowLeft");
  await expect.poll(async () => (await window.sidecar.ask("folders")).shared[0]?.access).toBe("ask");
});

test("a dialog that has just closed does not take the keyboard's place back", async () => {
  const window = await AppWindow.open();
  const path = window.home.write("Documents/soup.md", "leeks");
  await (await window.assistant()).call("write_file", { path, content: "onions" });
  await window.button(/^Claude/).click();
  await window.button("Before and after: soup.md").click();
  await window.shows("leeks", window.dialog);

  await window.page.evaluate(() => {
    document.querySelector("dialog")?.close();
    document.querySelector<HTMLElement>("input[type=search]")?.focus();
  });
  await window.page.locator("dialog").waitFor({ state: "detached" });
  expect(await window.page.locator(":focus").ariaSnapshot()).toContain("searchbox");
});

test("an idle window sets no timer and runs no animation", async () => {
  const window = await AppWindow.open();
  const { page } = window;
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await page.addInitScript(() => {
    for (const timer of ["setTimeout", "setInterval", "requestAnimationFrame"]) {
      const watch = (_: unknown, delay?: number) => {
        // Svelte tidies up after each event with a timeout of no length. Logged errors fail the test.
        if (timer !== "setTimeout" || delay) console.error(`${timer} was called`);
      };
      Object.assign(globalThis, { [timer]: watch });
    }
  });
  await page.reload();
  for (const title of Object.keys(PAGES)) {
    await window.go(title);
    await expect.poll(() => page.evaluate(() => document.getAnimations().length)).toBe(0);
  }
});

test("a failure goes once the person has done it another way", async () => {
  const window = await AppWindow.open(null);
  await window.go("Folders");
  await window.drop(window.home.write("Recipes/soup.md", ""));
  await window.button("Dismiss").waitFor();

  window.answers.pick_folders = [window.home.path("Recipes")];
  await window.click("Share a folder…");
  await window.button("Dismiss").waitFor({ state: "detached" });
});

test("a failed action and a failed load offer the problem's own button", async () => {
  const window = await AppWindow.open();
  const error = { code: "ERR_INTERNAL", message: "Not now.", remedy: { type: "open_settings" } } as const;
  await window.go("Folders");
  window.overrides.set_access = () => ({ error });
  await window.choose("Look only");
  await window.click("Go to Settings", window.page.getByRole("region", { name: "Messages" }));
  await window.heading("Settings").waitFor();
  await window.button("Dismiss").waitFor({ state: "detached" });

  window.overrides.privacy = () => ({ error });
  await window.go("Folders");
  await window.click("Go to Settings", window.page.getByRole("alert"));
  await window.heading("Settings").waitFor();
});
