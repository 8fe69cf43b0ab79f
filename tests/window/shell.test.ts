// What only the desktop shell can do: the tray's Pause, coming forward for a question, and start at login.

import { spawn } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import type { Home } from "../support/home.ts";
import { eventually, stopAfterTest } from "../support/processes.ts";
import { startClaude } from "../ui/fixtures.ts";
import { launch, TITLE } from "./app.ts";
import { Tray } from "./tray.ts";

async function withClaude(...access: string[]) {
  const { home, desktop, app } = await launch();
  const notes = home.write("Documents/Notes.txt", "Plant leeks.\n");
  await app.click("Skip");
  await home.porchlight("folders", "add", home.path("Documents"), ...access);
  await home.porchlight("connect", "claude-desktop");
  await app.shows("Sharing 1 folder");
  return { home, desktop, app, notes, claude: await startClaude(home) };
}

test("the tray's Pause stops the next call, and the tray and the window agree", async () => {
  const { desktop, app, notes, claude } = await withClaude();
  const tray = await Tray.find(desktop);
  const isRefused = async () => (await claude.attempt("read_file", { path: notes })).failed;

  await tray.choose("Pause");
  await app.shows("Assistants cannot read or change anything");
  expect(await isRefused()).toBe(true);
  await expect.poll(() => tray.labels()).toContain("Resume");

  await app.click("Resume");
  await expect.poll(() => tray.labels()).toContain("Pause");
  expect(await isRefused()).toBe(false);

  await app.click("Pause");
  await tray.choose("Resume");
  await app.shows("Sharing 1 folder");
  expect(await isRefused()).toBe(false);
});

test.for(["minimised", "covered"] as const)(
  "a window that is %s comes forward for a question",
  async (state) => {
    const { home, desktop, app, notes, claude } = await withClaude("--ask");
    const window = await desktop.focus(TITLE);
    if (state === "minimised") await desktop.xdotool("windowminimize", window);
    await expect.poll(() => desktop.windows(TITLE)).toEqual(state === "covered" ? [window] : []);
    const chat = await desktop.openOtherApp();
    await expect.poll(() => desktop.frontmost()).toBe(chat);

    const writing = claude.call("write_file", { path: notes, content: "Plant onions.\n" });
    // Well within the time that a question waits.
    await expect.poll(() => desktop.frontmost(), { timeout: 20_000 }).toBe(window);
    expect(await desktop.windows(TITLE)).toEqual([window]);
    await app.click("Allow once");
    await writing;
    expect(home.read(notes)).toBe("Plant onions.\n");
  },
);

test("a question opens a window of its own when there is none", async () => {
  const { home, desktop, app, notes, claude } = await withClaude("--ask");
  await desktop.focus(TITLE);
  await desktop.xdotool("key", "alt+F4");
  await expect.poll(() => app.webKitProcesses()).toEqual([]);
  const chat = await desktop.openOtherApp();

  let refusal = "";
  void claude.attempt("write_file", { path: notes, content: "Onions." }).then(({ text }) => (refusal = text));
  await expect.poll(() => desktop.frontmost(), { timeout: 20_000 }).not.toBe(chat);
  // The driver cannot reach a second web view, so the answer is given by the keyboard.
  await eventually(async () => {
    await desktop.focus(TITLE);
    await desktop.xdotool("key", "Escape", "sleep", "1.2");
    expect(refusal).toMatch(/they said no/);
  });
  expect(home.read(notes)).toBe("Plant leeks.\n");
});

/** The commands that the desktop would run at login. */
function loginCommands(home: Home): string[] {
  const folder = ".config/autostart";
  const entries = existsSync(home.path(folder)) ? readdirSync(home.path(folder)) : [];
  return entries.map((name) => /^Exec=(.*)/m.exec(home.read(`${folder}/${name}`))?.[1] ?? "");
}

test("start at login is switched on and off, and starts Porchlight in the tray alone", async () => {
  const { home, desktop, app } = await launch();
  await app.click("Skip");
  await app.click("Settings");
  expect(loginCommands(home)).toEqual([]);

  await app.flip("Start when I log in", "on");
  await app.flip("Start when I log in", "off");
  expect(loginCommands(home)).toEqual([]);
  await app.flip("Start when I log in", "on");
  const commands = loginCommands(home);
  expect(commands).toHaveLength(1);
  await app.end();

  stopAfterTest(spawn("sh", ["-c", `exec ${commands.join()}`], { env: desktop.env, stdio: "ignore" }));
  const tray = await Tray.find(desktop);
  // The menu follows a pause only once the app has finished starting.
  await tray.choose("Pause");
  await expect.poll(() => tray.labels()).toContain("Resume");
  expect(await desktop.windows(TITLE)).toEqual([]);

  await tray.choose("Open Porchlight");
  await expect.poll(() => desktop.windows(TITLE)).toHaveLength(1);
});
