import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { rewriteHistory } from "./fixtures.ts";
import { AppWindow } from "./window.ts";

const rows = (window: AppWindow) => window.page.locator("[data-row]");

/** The window after Claude has rewritten soup.md once for each of `versions`. */
async function afterEdits(...versions: string[]) {
  const window = await AppWindow.open();
  const path = window.home.write("Documents/soup.md", "leeks\n");
  const claude = await window.assistant();
  for (const content of versions) await claude.call("write_file", { path, content });
  await expect.poll(() => rows(window).count()).toBe(versions.length);
  return { window, claude, path, soup: () => window.home.read(path) };
}

test("calls appear live, with reads folded and refusals explained; filter, search and export agree", async () => {
  const { window, claude } = await afterEdits("onions\n");
  const { home, page } = window;
  for (const name of ["a", "b", "c"]) {
    await claude.call("read_file", { path: home.write(`Documents/${name}.txt`, name) });
  }
  await claude.attempt("read_file", { path: home.write("pay.txt", "secret") });

  await window.shows(/Today[^]*pay\.txt[^]*Refused[^]*Claude looked at 3 items[^]*soup\.md/);
  await window.shows("outside the folders you share", rows(window).first());
  await window.click(/^Claude looked at 3 items/);
  await window.click("Show b.txt in its folder");
  await expect
    .poll(() => window.commands)
    .toContainEqual({ command: "reveal", path: home.path("Documents/b.txt") });

  for (const [filter, count] of Object.entries({ Changes: 1, Reads: 4, Problems: 1, All: 3 })) {
    await window.choose(filter);
    await expect.poll(() => rows(window).count(), { message: filter }).toBe(count);
  }

  await page.getByRole("searchbox").fill("soup");
  await expect.poll(() => rows(window).count()).toBe(1);
  window.answers.pick_save_path = home.path("activity.csv");
  await window.click("Export…");
  await window.shows("Saved 1 entry to activity.csv.");
  expect(home.read("activity.csv")).toContain("soup.md");

  await page.getByRole("searchbox").fill("no such thing");
  await window.click("Show all activity");
  await expect.poll(() => rows(window).count()).toBe(3);
  expect(await page.getByRole("searchbox").inputValue()).toBe("");
});

test("a change is compared, undone from its row, and the undo reversed", async () => {
  const { window, soup } = await afterEdits("onions\n");
  await window.click(/^Claude .*soup\.md/);
  await window.click("Before and after: soup.md");
  await window.shows("leeks", window.dialog.getByRole("deletion"));
  await window.shows("onions", window.dialog.getByRole("insertion"));
  await window.click("Close");

  await window.click(/^Undo: Claude/);
  await window.shows("Undone", rows(window).filter({ has: window.button(/^Claude /) }));
  expect(soup()).toBe("leeks\n");

  await window.click("Reverse this");
  await expect.poll(soup).toBe("onions\n");
});

test("d13_undo says so when the person has changed the file since, and both versions survive", async () => {
  const { window, path } = await afterEdits("onions\n");
  const { home } = window;
  home.write(path, "onions, thyme\n");
  await window.click(/^Undo: Claude/);

  await window.heading("Some things had changed since").waitFor();
  await window.shows("soup", window.dialog);
  await window.inspect("activity-conflict");
  const kept = readdirSync(home.path("Documents")).filter((name) => name.startsWith("soup"));
  expect(kept.map((name) => home.read(`Documents/${name}`)).sort()).toEqual(["leeks\n", "onions, thyme\n"]);
});

test("an earlier version comes back as a copy", async () => {
  const { window, soup } = await afterEdits("onions\n", "carrots\n");
  await window
    .button(/^Claude .*soup\.md/)
    .first()
    .click();
  await window.click("Earlier versions of soup.md");
  await expect.poll(() => window.button("Restore a copy").count()).toBe(2);

  await window.button("Restore a copy").last().click();
  await window.click("Show in folder", window.dialog);
  await window.button("What changed").first().click();
  await window.shows("carrots", window.dialog);
  await window.inspect("activity-versions");

  const copy = window.commands.find(({ command }) => command === "reveal")?.path;
  expect([window.home.read(String(copy)), soup()]).toEqual(["leeks\n", "carrots\n"]);
});

test("everything since an entry, or since a time, is taken back", async () => {
  const { window, soup } = await afterEdits("onions\n", "carrots\n", "beans\n", "peas\n");
  await rewriteHistory(window.home, "UPDATE activity SET time = time - 1800000 WHERE id = 1");

  await window.click(/^Claude/, rows(window).nth(1));
  await window.click("Undo this and everything after…");
  await window.click("Undo these changes");
  await expect.poll(soup).toBe("carrots\n");

  await window.click("Undo since…");
  await window.inspect("activity-undo-since");
  await window.click("Undo these changes");
  await expect.poll(soup).toBe("onions\n");

  await window.click("Undo since…");
  await window.click("An hour ago");
  await window.click("Undo these changes");
  await expect.poll(soup).toBe("leeks\n");
});

/** Entries numbered 1 to `count`, ten minutes apart. */
function longHistory(count: number, kind: string) {
  return `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${count})
    INSERT INTO activity (id, time, actor, tool, kind, outcome, summary, paths)
    SELECT i, ${Date.now()} - (${count} - i) * ${kind === "read" ? 0 : 600_000}, 'Claude', 'tool', '${kind}', 'done',
      'handled note-' || i || '.txt', json_array('/notes/note-' || i || '.txt') FROM n`;
}

test("100,000 entries scroll both ways without a jump, a gap or a growing page", async () => {
  const window = await AppWindow.open();
  const { page } = window;
  await rewriteHistory(window.home, longHistory(100_000, "change"));
  await window.refocus();
  await window.shows("note-100000.txt");

  const ids = () => rows(window).evaluateAll((all) => all.map((row) => Number(row.dataset.row)));
  /** Scrolls to an end, waits for the rows to slide, and expects what was in view not to have moved. */
  async function slide(end: "top" | "bottom") {
    const [first] = await ids();
    const watched = await page.getByRole("group", { name: "Activity" }).evaluate((scroller, end) => {
      scroller.scrollTop = end === "top" ? 0 : scroller.scrollHeight;
      const row = [...scroller.querySelectorAll<HTMLElement>("[data-row]")].at(end === "top" ? 0 : -1);
      return { id: row?.dataset.row ?? "", y: row?.getBoundingClientRect().y ?? NaN };
    }, end);
    await expect.poll(async () => (await ids())[0]).not.toBe(first);

    const box = await page.locator(`[data-row="${watched.id}"]`).boundingBox();
    expect(Math.abs((box?.y ?? NaN) - watched.y)).toBeLessThanOrEqual(2);
    const shown = await ids();
    expect(shown).toEqual(Array.from({ length: 120 }, (_, index) => (shown[0] ?? NaN) - index));
  }

  for (let times = 0; times < 12; times++) await slide("bottom");
  expect((await ids())[0]).toBe(100_000 - 12 * 40);
  for (let times = 0; times < 3; times++) await slide("top");
  expect((await ids())[0]).toBe(100_000 - 9 * 40);
  await window.screenshot("activity-long");

  await window.click("Back to the latest");
  await expect.poll(async () => (await ids())[0]).toBe(100_000);
  expect((await rows(window).first().boundingBox())?.y).toBeGreaterThan(0);

  await page.getByRole("searchbox").fill("note-7.txt");
  await expect.poll(ids).toEqual([7]);
});

test("thousands of reads in a row stay one line, and the rest can be reached", async () => {
  const window = await AppWindow.open();
  await rewriteHistory(window.home, longHistory(2500, "read"));
  await window.refocus();
  await window.shows("Claude looked at 2,000 items");
  await window.click("Show older");
  await window.shows("Claude looked at 500 items");
  await window.click("Show newer");
  await window.shows("Claude looked at 2,000 items");
});
