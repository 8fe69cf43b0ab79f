import { existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { rewriteHistory } from "./fixtures.ts";
import { afterEdits, items, openRow, row, rows } from "./timeline.ts";
import { AppWindow } from "./window.ts";

const messages = (window: AppWindow) => window.page.getByRole("region", { name: "Messages" }).innerText();

/** The window after Claude has moved this many scans from Inbox to Scans. */
async function afterFiling(count: number) {
  const window = await AppWindow.open();
  const { home } = window;
  for (let n = 1; n <= count; n++) home.write(`Documents/Inbox/scan${n}.txt`, `scan ${n}`);
  const claude = await window.assistant();
  const [source_path, destination_path] = [home.path("Documents/Inbox"), home.path("Documents/Scans")];
  await claude.call("write", {
    operation: "move",
    entries: [{ source_path, name_pattern: "*.txt", destination_path }],
  });
  return { window, claude, inbox: () => readdirSync(source_path) };
}

test("a change is undone from its row, and the undo reversed", async () => {
  const { window, soup } = await afterEdits("onions\n");
  await window.click(/^Undo: Claude/);
  await window.shows("Undone", row(window, /^Claude /));
  expect(soup()).toBe("leeks\n");

  await window.click("Reverse this");
  await expect.poll(soup).toBe("onions\n");
});

test("d13_undo says so when the person has changed the file since, and both versions survive", async () => {
  const { window, path } = await afterEdits("onions\n");
  const { home } = window;
  home.write(path, "onions, thyme\n");
  await window.click(/^Undo: Claude/);

  await window.heading("Not everything is back as it was").waitFor();
  await window.shows("soup (earlier version).md", window.dialog);
  await window.inspect("undo-conflict");
  expect(await messages(window)).toBe("");
  const kept = readdirSync(home.path("Documents")).filter((name) => name.startsWith("soup"));
  expect(kept.map((name) => home.read(`Documents/${name}`)).sort()).toEqual(["leeks\n", "onions, thyme\n"]);
});

test("everything since an entry, or since a time, is taken back", async () => {
  const { window, soup } = await afterEdits("onions\n", "carrots\n", "beans\n", "peas\n");
  await rewriteHistory(window.home, "UPDATE activity SET time = time - 1800000 WHERE id = 1");

  await window.click(/^Claude/, rows(window).nth(1));
  await window.click("Undo this and everything after…");
  await window.click("Undo 2 changes");
  await expect.poll(soup).toBe("carrots\n");

  await window.click("Undo since…");
  await window.click(/^Undo \d+ changes?$/);
  await expect.poll(soup).toBe("onions\n");

  await window.click("Undo since…");
  await window.click("An hour ago");
  await window.click(/^Undo \d+ changes?$/);
  await expect.poll(soup).toBe("leeks\n");
});

test("Undo since lists what it will do before it does it, and offers nothing when there is nothing", async () => {
  const { window, claude, inbox } = await afterFiling(50);
  const { home, dialog } = window;
  await claude.call("write_file", { path: home.path("Documents/note.txt"), content: "Filed." });

  await window.click("Undo since…");
  await window.shows(/This will .*move 50 files/, dialog);
  await window.shows(/Would delete ~.Documents.note\.txt/, dialog);
  await window.shows(/Would move ~.Documents.Scans.scan\d+\.txt\s+to ~.Documents.Inbox/, dialog);
  await dialog.getByText("2 changes to take back").click();
  await window.shows("Claude created note.txt", dialog);
  await window.inspect("undo-since");
  await window.page.setViewportSize({ width: 720, height: 520 });
  await window.inspect("undo-since-small");

  await dialog.getByLabel("Date and time").fill("2999-01-01T00:00");
  await window.shows("There is nothing to undo from then on.", dialog);
  expect(await items(dialog).count()).toBe(0);
  expect(await window.button("Undo", dialog).isDisabled()).toBe(true);
  expect(inbox()).toEqual([]);

  await window.click("An hour ago");
  await window.click("Undo 2 changes");
  await window.shows(/Undone\. \d+ items put back/);
  expect(inbox()).toHaveLength(50);
  expect(existsSync(home.path("Documents/note.txt"))).toBe(false);
});

test("Undo since warns of what the person has changed, and takes back an undo made in the span", async () => {
  const { window, path, soup } = await afterEdits("onions\n");
  await rewriteHistory(window.home, "UPDATE activity SET time = time - 1800000");
  await window.click(/^Undo: Claude/);
  await expect.poll(soup).toBe("leeks\n");

  await window.click("Undo since…");
  await window.click("Undo 1 change");
  await expect.poll(soup).toBe("onions\n");

  window.home.write(path, "onions, thyme\n");
  await window.click("Undo since…");
  await window.click("An hour ago");
  await window.shows("soup (earlier version).md", window.dialog);
  expect(readdirSync(window.home.path("Documents"))).toEqual(["soup.md"]);
});

test("an undo that puts nothing back says so, and can be tried again", async () => {
  const { window, inbox } = await afterFiling(3);
  const { home } = window;
  renameSync(home.path("Documents/Scans"), home.path("Elsewhere"));
  await window.click(/^Undo: Claude moved/);

  await window.heading("Nothing was put back").waitFor();
  await window.inspect("undo-nothing");
  expect(await messages(window)).toBe("");
  await window.click("Close");
  expect(await row(window, /^Claude moved/).innerText()).not.toMatch(/undone/i);

  renameSync(home.path("Elsewhere"), home.path("Documents/Scans"));
  await window.click(/^Undo: Claude moved/);
  await window.shows("Undone", row(window, /^Claude moved/));
  expect(inbox()).toHaveLength(3);
});

test("an undo that puts back only part says so, and the rest stays undoable", async () => {
  const { window, inbox } = await afterFiling(3);
  const { home } = window;
  renameSync(home.path("Documents/Scans/scan2.txt"), home.path("scan2.txt"));
  await window.click(/^Undo: Claude moved/);

  await window.heading("Not everything is back as it was").waitFor();
  await window.shows("scan2.txt", window.dialog);
  await window.inspect("undo-partly");
  expect(await messages(window)).toBe("");
  expect(inbox().sort()).toEqual(["scan1.txt", "scan3.txt"]);
  await window.click("Close");
  await window.shows("Partly undone", row(window, /^Claude moved/));
  await window.page.setViewportSize({ width: 720, height: 520 });
  await window.inspect("undo-partly-small");

  home.folder("Documents/Scans");
  renameSync(home.path("scan2.txt"), home.path("Documents/Scans/scan2.txt"));
  await window.click(/^Undo the rest: Claude moved/);
  await expect.poll(inbox).toHaveLength(3);
  await window.shows(/\bUndone/, row(window, /^Claude moved/));
});

test("a later change that is in the way can be undone first", async () => {
  const { window, claude, inbox } = await afterFiling(3);
  const entries = [{ path: window.home.path("Documents/Scans"), recursive: true }];
  await claude.call("write", { operation: "delete", entries });
  await window.click(/^Undo: Claude moved/);

  await window.heading("Nothing was put back").waitFor();
  await window.inspect("undo-in-the-way");
  await window.click("Close");
  const attempt = await openRow(window, /^You tried to undo/);
  await window.button("Undo that first", items(attempt).first()).waitFor();
  await window.click(/^Undo: Claude moved/);
  await window.click("Undo that first", window.dialog);
  await window.dialog.waitFor({ state: "detached" });
  await window.shows("Undone", row(window, /^Claude deleted/));

  await window.click(/^Undo: Claude moved/);
  await expect.poll(inbox).toHaveLength(3);
});

test("a saved copy that is lost does not keep the others from coming back", async () => {
  const { window, claude, soup } = await afterEdits("onions\n");
  const { home } = window;
  rmSync(home.path(".porchlight/undo/contents"), { recursive: true });
  const path = home.write("Documents/cake.md", "flour\n");
  await claude.call("write_file", { path, content: "sugar\n" });
  await window.click("Undo since…");
  await window.click(/^Undo \d+ changes?$/);

  await window.heading("Not everything is back as it was").waitFor();
  await window.shows("soup.md", window.dialog);
  expect([soup(), home.read(path)]).toEqual(["onions\n", "flour\n"]);
  await window.click("Close");
  await window.shows("cake.md", await openRow(window, /^You /));
});
