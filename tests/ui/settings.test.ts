import { expect, test } from "vitest";
import type { Home } from "../support/home.ts";
import { CAN_HAVE_KEYRING, homeWithKeyring } from "../support/keyring.ts";
import { Assistant } from "../support/mcp.ts";
import { freePort, untilListening } from "../support/processes.ts";
import { installClaude } from "./fixtures.ts";
import { AppWindow } from "./window.ts";

async function openSettings(home?: Home) {
  const window = await AppWindow.open("read_write", home);
  await window.go("Settings");
  return window;
}

test("every setting is saved, however quickly one follows another", async () => {
  const window = await openSettings();
  const { page } = window;
  await Promise.all([
    page.getByLabel("Keep earlier versions for").selectOption("90 days"),
    page.getByLabel("Space for earlier versions").selectOption("25 GB"),
    page.getByLabel("Space for readable copies").selectOption("250 MB"),
    window.toggle("Let assistants read the web"),
  ]);
  await page.getByLabel("Address to allow").fill("wiki.example:8080");
  await page.keyboard.press("Enter");
  await expect
    .poll(() => window.sidecar.ask("preferences"))
    .toMatchObject({
      undo_days: 90,
      undo_budget_bytes: 25e9,
      cache_limit_bytes: 250e6,
      web_access: true,
      allowed_hosts: ["wiki.example:8080"],
    });

  await window.toggle("Start when I log in");
  await page.getByRole("switch", { name: "Start when I log in", checked: true }).waitFor();
  expect(window.commands).toContainEqual({ command: "set_start_at_login", enabled: true });
});

test("the update check can be turned off, in a build that has one", async () => {
  const window = await openSettings();
  await expect.poll(() => window.commands).toContainEqual({ command: "can_update" });
  expect(await window.page.getByText("Check for updates").count()).toBe(0);

  window.answers.can_update = true;
  await window.refocus();
  await window.toggle("Check for updates");
  await expect.poll(() => window.sidecar.ask("preferences")).toMatchObject({ check_for_updates: false });
});

test("a setting that cannot be saved says why and springs back", async () => {
  const window = await openSettings();
  window.overrides.preferences = () => ({ error: { code: "ERR_INTERNAL", message: "The disk is full." } });
  const days = window.page.getByLabel("Keep earlier versions for");
  await days.selectOption("7 days");
  await window.shows("The disk is full.");
  expect(await days.inputValue()).toBe("30");
});

test("the space held for undo is shown, and freed only after a warning", async () => {
  const window = await openSettings();
  const path = window.home.write("Documents/notes.txt", "x".repeat(20_000));
  await (await window.assistant()).call("write_file", { path, content: "short" });
  await window.shows("20 KB held");

  await window.click("Free up…");
  await window.click("Remove for good");
  await window.shows("0 bytes held");
  await window.go("Activity");
  await window.click(/^Claude .*notes\.txt/);
  await window.shows("can no longer be undone");
  expect(await window.button(/^Undo: Claude/).count()).toBe(0);
});

test.runIf(CAN_HAVE_KEYRING)("the address and token that are shown open the HTTP endpoint", async () => {
  const window = await openSettings(await homeWithKeyring());
  const [first, port] = [await freePort(), await freePort()];
  await window.sidecar.prefer({ http_port: first });

  await window.toggle("Let other programs connect");
  await window.shows(`127.0.0.1:${first}`);
  await window.page.getByLabel("Port", { exact: true }).fill(String(port));
  await window.click("Change");
  await window.shows(`127.0.0.1:${port}`);
  await window.inspect("settings-endpoint");

  await window.click("Copy the token");
  const old = await window.clipboard();
  expect(await window.page.locator("body").innerText()).not.toContain(old);
  await window.click("Show the token");
  await window.shows(old);
  await window.click("Renew…");
  await window.click("Make a new token");
  await window.page.getByText(old).waitFor({ state: "detached" });

  await window.click("Copy the token");
  const token = await window.clipboard();
  await window.click("Copy the address");
  await untilListening(port);
  const client = await Assistant.connect("legacy", { url: new URL(await window.clipboard()), token });
  expect(await client.call("list_allowed_directories", {})).toContain("Documents");
});

test("hooks are switched on, the setup is checked, and everything is disconnected", async () => {
  const window = await openSettings();
  const { home, sidecar } = window;
  installClaude(home);
  home.folder(".claude");
  for (const id of ["claude-desktop", "claude-code"]) await sidecar.ask("connect", { id, hooks: null });

  await window.toggle("Convert documents for Claude Code");
  await window.page.getByRole("switch", { name: "Convert documents", checked: true }).waitFor();
  expect(home.read(".claude/settings.json")).toContain("hook");

  await window.click("Check my setup");
  await window.shows("Claude Desktop", window.dialog);
  await window.inspect("settings-check");
  await window.click("Done");

  await window.click("Disconnect everything…");
  await window.click("Disconnect everything");
  await window.shows("Everything is disconnected");
  const { known } = await sidecar.ask("assistants");
  expect(known.filter(({ connection }) => connection !== "not_connected")).toEqual([]);
});
