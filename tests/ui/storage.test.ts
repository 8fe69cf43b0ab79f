// Saved copies are never lost without a word: lower limits ask first, and a damaged history is mended.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { damageHistory, rewriteHistory } from "./fixtures.ts";
import { AppWindow } from "./window.ts";

const DAY_MS = 86_400_000;

const ageing = (days: number) =>
  `UPDATE activity SET time = time - ${days * DAY_MS}; UPDATE kept SET last_used = last_used - ${days * DAY_MS}`;

/** Some days ago, Claude replaced one file and deleted another. */
async function changedDaysAgo(days: number) {
  const window = await AppWindow.open();
  const { home } = window;
  const claude = await window.assistant();
  await claude.call("write_file", {
    path: home.write("Documents/soup.md", "x".repeat(3000)),
    content: "new",
  });
  const entries = [{ path: home.write("Documents/will.txt", "x".repeat(2000)) }];
  await claude.call("write", { operation: "delete", entries });
  await rewriteHistory(home, ageing(days));
  return { window, claude };
}

const heldIn = (window: AppWindow) => async () => (await window.sidecar.ask("undo_space")).bytes;

test("keeping versions for fewer days says what would go, and asks", async () => {
  const { window } = await changedDaysAgo(10);
  await window.go("Settings");
  const days = window.page.getByLabel("Keep earlier versions for");
  await days.selectOption("14 days");
  await expect.poll(() => window.sidecar.ask("preferences")).toMatchObject({ undo_days: 14 });
  expect(await window.dialog.count()).toBe(0);

  await days.selectOption("7 days");
  await window.shows("1 earlier version and the only copy of 1 deleted item, 5 KB in all", window.dialog);
  await window.shows(/2 changes could no longer be undone[^]*will\.txt[^]*soup\.md/, window.dialog);
  await window.inspect("settings-loss");
  await window.click("Cancel");
  await expect.poll(() => days.inputValue()).toBe("14");
  expect(await heldIn(window)()).toBeGreaterThanOrEqual(5000);

  await days.selectOption("7 days");
  await window.click("Remove for good");
  await expect.poll(heldIn(window)).toBe(0);
  expect(await days.inputValue()).toBe("7");
});

test("a yes does not cover what fell due while the question was open", async () => {
  const { window, claude } = await changedDaysAgo(10);
  await claude.call("write_file", { path: window.home.write("Documents/plan.md", "old"), content: "new" });
  await window.go("Settings");
  await window.page.getByLabel("Keep earlier versions for").selectOption("7 days");
  await window.shows("1 earlier version ", window.dialog);

  await rewriteHistory(window.home, ageing(8));
  await window.click("Remove for good");
  await window.shows("2 earlier versions", window.dialog);
  expect(await heldIn(window)()).toBeGreaterThanOrEqual(5000);
});

test("less space for earlier versions asks too", async () => {
  const { window } = await changedDaysAgo(2);
  // Stands in for gigabytes of copies.
  await rewriteHistory(window.home, "UPDATE kept SET bytes = 800000000 WHERE bytes >= 2000");
  await window.go("Settings");
  const space = window.page.getByLabel("Space for earlier versions");
  await space.selectOption("1 GB");
  await window.shows(/800 MB[^]*soup\.md/, window.dialog);
  await window.page.keyboard.press("Escape");
  await expect.poll(() => space.inputValue()).toBe(String(10e9));
  expect(await heldIn(window)()).toBeGreaterThanOrEqual(1.6e9);
});

test("a damaged history is mended in one click, and the saved copies are still there", async () => {
  const { window, claude } = await changedDaysAgo(0);
  const { home } = window;
  await window.restart(() => damageHistory(home));
  await window.shows("Needs attention");
  await window.inspect("history-damaged");
  const change = { path: home.path("Documents/soup.md"), content: "newer" };

  await window.button("Mend the record").first().click();
  await window.shows(/Nothing in Activity could be saved[^]*\d saved copies/, window.dialog);
  await window.inspect("history-repaired");
  const folder = /look in ~\/(.*)/.exec(await window.dialog.innerText())?.[1] ?? "";
  const kept = readdirSync(home.path(folder), { recursive: true, withFileTypes: true });
  const contents = kept
    .filter((entry) => entry.isFile())
    .map((entry) => home.read(join(entry.parentPath, entry.name)));
  expect(contents).toEqual(expect.arrayContaining(["x".repeat(3000), "x".repeat(2000)]));
  await window.click("Show in its folder");
  await expect.poll(() => window.commands).toContainEqual({ command: "reveal", path: home.path(folder) });
  await window.click("Close");

  await window.shows("Ready");
  await claude.call("write_file", change);
  await window.button(/^Undo: Claude/).waitFor();
});
