// The real app, from its native dialog to the files on disk.

import { expect, test } from "vitest";
import { samples } from "../support/documents.ts";
import { run } from "../support/home.ts";
import { startClaude } from "../ui/fixtures.ts";
import { appBinary, launch, TITLE, untilEnded } from "./app.ts";
import { Tray } from "./tray.ts";

test("a folder is shared, Claude works in it in plain view, and it is taken away again", async () => {
  const { home, desktop, app } = await launch();
  const folder = home.folder("Garden plans");
  const notes = home.write("Garden plans/Notes.txt", "Plant leeks.\n");
  for (const { name, bytes } of samples) home.write(`Garden plans/${name}`, await bytes());

  await app.click("Skip");
  await app.click("Folders");
  await app.click("Share a folder…");
  await desktop.chooseFolder("Garden plans");
  await app.shows("Sharing 1 folder");
  await app.screenshot("folders");

  await app.click("Assistants");
  await app.click("Connect Claude Desktop");
  await app.shows("Restart needed");
  const claude = await startClaude(home);
  await app.shows(/^Connected/m);
  await app.screenshot("assistants");

  await app.click("Activity");
  expect(await claude.call("list_directory", { path: folder })).toContain("[FILE] Invoice.pdf");
  await app.shows(/Claude .*Garden plans/);
  await claude.call("edit_file", { path: notes, edits: [{ oldText: "leeks", newText: "onions" }] });
  expect(home.read(notes)).toBe("Plant onions.\n");
  await app.shows("Claude edited Notes.txt");
  for (const [index, { name, markdown }] of samples.entries()) {
    expect(await claude.call("read_file", { path: `${folder}/${name}` })).toMatch(markdown);
    // A third read in a row folds them into one line.
    await app.shows(index < 2 ? `Claude read ${name}` : "Claude looked at 3 items");
  }
  await app.screenshot("activity");

  await app.click("Readable copies");
  for (const { name } of samples) await app.shows(name);
  await app.screenshot("cache");

  await app.click("Search");
  await app.shows("What do you remember of it?");
  await desktop.focus(TITLE);
  await desktop.xdotool("type", "onions");
  await app.shows(/Notes\.txt[^]*Plant onions/);
  await app.screenshot("search");
  await app.choose("Spreadsheets");
  await app.shows("Nothing found");

  await app.click("Folders");
  await app.click("Stop sharing Garden plans");
  await app.shows("No folders shared");
  const refusal = await claude.attempt("read_file", { path: notes });
  expect(refusal.failed).toBe(true);
  expect(refusal.text).not.toContain("onions");
  await app.click("Activity");
  await app.shows("Claude tried to read Notes.txt");
  await app.screenshot("refused");
});

test("the first run takes three clicks, and ends when a real call arrives", async () => {
  const { home, app } = await launch();
  await app.shows("Documents");
  await app.screenshot("welcome");

  await app.click("Documents");
  await app.click("Continue");
  await app.click("Connect Claude Desktop");

  await app.shows("Waiting to hear from your assistant");
  await (await startClaude(home)).call("list_directory", { path: home.path("Documents") });
  await app.shows("It works");
  await app.screenshot("it-works");
});

test("a killed sidecar is started again, and the assistant never notices", async () => {
  const { home, app } = await launch();
  await app.click("Skip");
  await home.porchlight("folders", "add", home.path("Documents"));
  await home.porchlight("connect", "claude-desktop");
  const claude = await startClaude(home);
  const read = (name: string) => claude.call("read_file", { path: home.write(`Documents/${name}`, name) });
  await app.click("Activity");
  await read("Before.txt");
  await app.shows("Claude read Before.txt");

  const killed = await app.sidecars();
  expect(killed).toHaveLength(1);
  for (const pid of killed) process.kill(pid, "SIGKILL");
  await expect.poll(() => app.sidecars()).not.toEqual(killed);

  expect(await read("After.txt")).toContain("After.txt");
  await app.shows("Claude read After.txt");
  expect(await app.sidecars()).toHaveLength(1);
});

test("closing the window ends its web view, and a second launch opens another", async () => {
  const { desktop, app } = await launch();
  await app.shows("Welcome");
  const sidecars = await app.sidecars();
  expect(await app.webViews()).toHaveLength(1);
  await desktop.focus(TITLE);

  await desktop.xdotool("key", "alt+F4");
  await expect.poll(() => app.webViews()).toEqual([]);
  expect(await desktop.windows(TITLE)).toEqual([]);

  await run(appBinary, [], { env: desktop.env, timeout: 60_000 });
  await expect.poll(() => desktop.windows(TITLE)).toHaveLength(1);
  await expect.poll(() => app.webViews()).toHaveLength(1);
  expect(await app.sidecars()).toEqual(sidecars);
});

test("the tray shows what happened, undoes it, announces a question and offers to pause on quitting", async () => {
  const { home, desktop, app } = await launch();
  const notes = home.write("Documents/Notes.txt", "Plant leeks.\n");
  await home.porchlight("folders", "add", home.path("Documents"));
  await home.porchlight("connect", "claude-desktop");
  const [claude, tray] = [await startClaude(home), await Tray.find(desktop)];
  const edit = { path: notes, edits: [{ oldText: "leeks", newText: "onions" }] };
  const isRefused = async () => (await claude.attempt("read_file", { path: notes })).failed;

  await claude.call("edit_file", edit);
  await expect.poll(() => tray.labels()).toContain("Claude edited Notes.txt");
  await tray.choose("Undo last change (edited Notes.txt)");
  await expect.poll(() => home.read(notes)).toBe("Plant leeks.\n");

  await home.porchlight("folders", "add", home.path("Documents"), "--ask");
  const asking = claude.call("edit_file", edit);
  await expect.poll(() => tray.notifications).toContain("Claude wants to edit Notes.txt");
  await app.click("Allow once");
  await asking;
  expect(home.read(notes)).toBe("Plant onions.\n");

  const sidecars = await app.sidecars();
  await tray.choose("Quit…");
  await desktop.focus("^Quit Porchlight");
  // From Quit to the button beside it.
  await desktop.xdotool("key", "Tab", "Return");
  await expect.poll(() => desktop.windows(TITLE)).toEqual([]);
  await untilEnded(sidecars);
  expect(await isRefused()).toBe(true);
});
