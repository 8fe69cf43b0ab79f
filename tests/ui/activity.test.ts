import { basename } from "node:path";
import { expect, test } from "vitest";
import { rewriteHistory } from "./fixtures.ts";
import { afterEdits, items, openRow, row, rows } from "./timeline.ts";
import { AppWindow } from "./window.ts";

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
  await window.click(/^Claude read b\.txt/);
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

test("every file that was read is counted, listed and found", async () => {
  const window = await AppWindow.open();
  const { home, page } = window;
  const claude = await window.assistant();
  const paths = Array.from({ length: 52 }, (_, n) => home.write(`Documents/Café bill ${n + 1}.txt`, "tea"));
  await claude.call("read_multiple_files", { paths: paths.slice(0, 50) });
  for (const path of paths.slice(50)) await claude.call("read_file", { path });
  await window.click(/^Claude looked at 52 items/);

  const details = await openRow(window, /^Claude read 50 files/);
  const listed = await items(details).allInnerTexts();
  await window.inspect("activity-run");
  for (const first of [21, 41]) {
    await window.click("Next", details);
    await window.shows(`bill ${first}.txt`, items(details).first());
    listed.push(...(await items(details).allInnerTexts()));
  }
  expect(listed.map((text) => /Café bill \d+\.txt/.exec(text)?.[0])).toEqual(
    paths.slice(0, 50).map((path) => basename(path)),
  );

  await page.getByRole("searchbox").fill("45.txt cafe");
  await window.button(/^Claude looked at/).waitFor({ state: "detached" });
  await window.shows("Café bill 45.txt", items(await openRow(window, /^Claude read 50 files/)).first());
});

test("a call that read more than its line can name is not folded into a smaller number", async () => {
  const window = await AppWindow.open();
  const claude = await window.assistant();
  const sources = Array.from({ length: 1001 }, (_, n) =>
    window.home.write(`Documents/${n}.csv`, "Cost\n1\n"),
  );
  for (const path of sources.slice(0, 2)) await claude.call("read_file", { path });
  await claude.call("read", { sources, summarize: { column: "Cost" } });
  await window.shows(/^Claude added up .*1,001 files/, rows(window).first());
});

test("files moved by a pattern, or deleted with their folder, are found by name", async () => {
  const window = await AppWindow.open();
  const { home, page } = window;
  for (let n = 1; n <= 30; n++) home.write(`Documents/Inbox/photo${n}.jpg`, "picture");
  for (let n = 1; n <= 30; n++) home.write(`Documents/Old/letter${n}.txt`, "Dear you");
  const claude = await window.assistant();
  const move = { source_path: "Inbox", name_pattern: "*.jpg", destination_path: "Photos" };
  await claude.call("write", { operation: "move", entries: [move] });
  await claude.call("write", { operation: "delete", entries: [{ path: "Old", recursive: true }] });

  await expect.poll(() => rows(window).count()).toBe(2);
  await page.getByRole("searchbox").fill("photo29");
  await expect.poll(() => rows(window).allInnerTexts()).toEqual([expect.stringMatching(/moved 30 files/)]);
  const moved = items(await openRow(window, /^Claude moved/)).first();
  await window.shows(/Moved ~.Documents.Inbox.photo29\.jpg\s+to ~.Documents.Photos.photo29/, moved);
  expect(await window.button(/^Before and after/).count()).toBe(0);

  await page.getByRole("searchbox").fill("letter29");
  const deleted = await openRow(window, /^Claude deleted/);
  await window.shows(/Deleted ~.Documents.Old.letter29\.txt/, items(deleted).first());
});

test("a batch is named by all that it did, and by what it did not", async () => {
  const window = await AppWindow.open();
  const { home, page } = window;
  const claude = await window.assistant();
  for (const name of ["todo.txt", "will.txt"]) home.write(`Documents/${name}`, "old");
  const entries = ["new.txt", "todo.txt", "will.txt"].map((path) => ({ path, content: "brand new" }));
  await claude.call("write", { operation: "put", entries });
  const put = await openRow(window, /^Claude created new\.txt and replaced 2 files/);
  await window.shows(/Replaced ~.Documents.will\.txt\s+3 bytes before, 9 bytes after/, put);

  for (const name of ["a", "b", "c", "d"]) home.write(`Documents/${name}.jpg`, name);
  const moves = ["a", "b", "c", "d", "e"].map((name) => ({
    source_path: `${name}.jpg`,
    destination_path: `Photos/${name}.jpg`,
  }));
  await claude.attempt("write", { operation: "move", entries: moves });
  const move = await openRow(window, /^Claude moved 4 of 5 files to Photos/);
  await window.shows("Partly done", move);
  await window.shows(/Could not move .*e\.jpg/, move);
  await window.inspect("activity-batch");
  await page.setViewportSize({ width: 720, height: 520 });
  await window.inspect("activity-batch-small");
});

test("a refusal comes with the button that helps", async () => {
  const window = await AppWindow.open();
  const claude = await window.assistant();
  await window.sidecar.ask("set_paused", { paused: true });
  await claude.attempt("read_file", { path: window.home.write("Documents/soup.md", "leeks") });
  await window.button("Resume", rows(window)).waitFor();
  await window.inspect("activity-remedy");

  await window.click("Resume", rows(window));
  await expect.poll(async () => (await window.sidecar.ask("status")).paused).toBe(false);
});

test("before and after marks the changed words, also once the person has edited the file", async () => {
  const { window, path } = await afterEdits("two leeks and salt\n", "three leeks and salt\n");
  window.home.write(path, "my own soup\n");
  await openRow(window, /^Claude .*soup\.md/);
  await window.click("Before and after: soup.md");

  await window.shows("three leeks and salt", window.dialog.getByRole("insertion"));
  expect(await window.dialog.locator("del mark").allInnerTexts()).toEqual(["two"]);
  expect(await window.dialog.locator("ins mark").allInnerTexts()).toEqual(["three"]);
});

test("before and after is offered only where there is text to compare", async () => {
  const window = await AppWindow.open();
  const claude = await window.assistant();
  const files = { "photo.jpg": "picture", "empty.txt": "", "Old/letter.txt": "Dear you", "note.txt": "Milk" };
  for (const [name, contents] of Object.entries(files)) window.home.write(`Documents/${name}`, contents);
  const entries = ["photo.jpg", "empty.txt", "Old", "note.txt"].map((path) => ({ path, recursive: true }));
  await claude.call("write", { operation: "delete", entries });
  await openRow(window, /^Claude deleted/);

  for (const name of ["photo.jpg", "empty.txt", "Old"]) {
    expect(await window.button(`Before and after: ${name}`).count(), name).toBe(0);
  }
  await window.click("Before and after: note.txt");
  await window.shows("Milk", window.dialog.getByRole("deletion"));
});

test("a copy of a file that has since been moved says where it went", async () => {
  const { window, claude } = await afterEdits("onions\n");
  const { home } = window;
  await claude.call("move_file", { source: "soup.md", destination: "Recipes/soup.md" });
  await row(window, /^Claude moved/).waitFor();
  await openRow(window, /^Claude replaced soup\.md/);
  await window.click("Earlier versions of soup.md");
  await window.click("Restore a copy");

  await window.shows(/Saved as soup \(.+\)\.md in ~.Documents.Recipes/, window.dialog);
  const name = await window.dialog.getByRole("status").locator("strong").innerText();
  expect(home.read(`Documents/Recipes/${name}`)).toBe("leeks\n");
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
  await window.shows("Claude looked at 2,000 items or more");
  await window.click("Show older");
  await window.shows("Claude looked at 500 items");
  await window.click("Show newer");
  await window.shows("Claude looked at 2,000 items or more");
});
