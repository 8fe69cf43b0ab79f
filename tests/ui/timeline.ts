// The Activity page, for the tests that read it.

import type { Locator } from "playwright-core";
import { expect } from "vitest";
import { AppWindow } from "./window.ts";

export const rows = (window: AppWindow) => window.page.locator("[data-row]");

/** The newest row whose sentence matches. */
export const row = (window: AppWindow, sentence: RegExp) =>
  rows(window)
    .filter({ has: window.button(sentence) })
    .first();

/** The listed effects. */
export const items = (within: Locator) => within.getByRole("list", { name: "Items" }).getByRole("listitem");

/** Opens a row, and returns it once its effects are listed. */
export async function openRow(window: AppWindow, sentence: RegExp): Promise<Locator> {
  const opened = row(window, sentence);
  await window.button(sentence, opened).first().click();
  await items(opened).first().waitFor();
  return opened;
}

/** The window after Claude has rewritten soup.md once for each of `versions`. */
export async function afterEdits(...versions: string[]) {
  const window = await AppWindow.open();
  const path = window.home.write("Documents/soup.md", "leeks\n");
  const claude = await window.assistant();
  for (const content of versions) await claude.call("write_file", { path, content });
  await expect.poll(() => rows(window).count()).toBe(versions.length);
  return { window, claude, path, soup: () => window.home.read(path) };
}
