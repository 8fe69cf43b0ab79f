// Nothing widens what assistants may do without saying so, and taking access away does what it says.

import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { Assistant, stdioServer } from "../support/mcp.ts";
import { CLAUDE_CONFIG, installClaude } from "./fixtures.ts";
import { AppWindow, PAGES } from "./window.ts";

const canRead = async (assistant: Assistant, path: string) =>
  !(await assistant.attempt("read_file", { path })).failed;
const canWrite = async (assistant: Assistant, path: string) =>
  !(await assistant.attempt("write_file", { path, content: "changed" })).failed;

/** Documents can be changed, but Taxes inside it only looked at. */
async function withTaxes() {
  const window = await AppWindow.open();
  const path = window.home.write("Documents/Taxes/return.txt", "figures");
  const taxes = window.home.path("Documents/Taxes");
  await window.sidecar.ask("share_folder", { path: taxes, access: "read_only", confirmed: false });
  await window.go("Folders");
  return { window, path, claude: await window.assistant() };
}

test("removing an inner folder asks first, and can hide it", async () => {
  const { window, path, claude } = await withTaxes();
  const namesake = window.home.write("Documents/Club/Taxes/dues.txt", "dues");
  await window.click("Stop sharing Taxes");
  await window.shows("Documents", window.dialog);
  await window.inspect("folders-inner");
  await window.click("Cancel");
  expect([await canRead(claude, path), await canWrite(claude, path)]).toEqual([true, false]);

  await window.click("Stop sharing Taxes");
  await window.click("Hide it");
  await window.shows("Taxes is now hidden from assistants.");
  await window.button("Share again").focus();
  expect([await canRead(claude, path), await canWrite(claude, path)]).toEqual([false, false]);
  expect(await canRead(claude, namesake)).toBe(true);

  await window.click("Share again");
  await window.button("Stop sharing Taxes").waitFor();
  expect([await canRead(claude, path), await canWrite(claude, path)]).toEqual([true, false]);
  expect((await window.sidecar.ask("privacy")).patterns).toEqual([]);
});

test("an inner folder that follows the outer one is not called unshared", async () => {
  const { window, path, claude } = await withTaxes();
  await window.click("Stop sharing Taxes");
  await window.click("Follow the outer folder");
  await window.shows("Taxes is still shared, as part of Documents: Can change.");
  await window.button("Undo").focus();
  expect(await canWrite(claude, path)).toBe(true);

  await window.click("Undo");
  await window.button("Stop sharing Taxes").waitFor();
  expect(await canWrite(claude, path)).toBe(false);
});

test("removing an outer folder says what stays shared inside it", async () => {
  const { window, path, claude } = await withTaxes();
  await window.click("Stop sharing Documents");
  await window.shows("Documents is no longer shared, except for Taxes inside it.");
  expect(await canRead(claude, path)).toBe(true);
});

test("a folder inside a Look only one stays Look only, picked or reached by a link", async () => {
  const window = await AppWindow.open("read_only");
  const { home } = window;
  const files = [home.write("Documents/Bills/gas.txt", ""), home.write("Documents/Wills/mine.txt", "")];
  symlinkSync(home.path("Documents/Wills"), home.path("Shortcut"), "junction");
  await window.go("Folders");

  window.answers.pick_folders = [home.path("Documents/Bills")];
  await window.click("Share a folder…");
  await window.shows("Bills is shared as Look only.");
  await window.drop(home.path("Shortcut"));
  await window.shows("Wills is shared as Look only.");

  const claude = await window.assistant();
  for (const path of files) expect(await canWrite(claude, path)).toBe(false);
});

test("Share here too keeps another server's read-only", async () => {
  const window = await AppWindow.open(null);
  const path = window.home.folder("Archive");
  const fileport = { command: "fileport", args: ["--read-only", path] };
  window.home.write(CLAUDE_CONFIG, JSON.stringify({ mcpServers: { fileport } }));
  await window.go("Assistants");
  await window.shows("~/Archive (Look only)");

  await window.click("Share here too");
  await window.shows("Archive is shared as Look only.");
  expect((await window.sidecar.ask("folders")).shared).toMatchObject([{ path, access: "read_only" }]);
});

test("a hidden name covers every extension, and the page shows what each name and rule matches", async () => {
  const window = await AppWindow.open();
  const { home, page } = window;
  const hidden = ["Diary.docx", "Diary.txt", "id_rsa.bak"].map((name) =>
    home.write(`Documents/${name}`, "x"),
  );
  for (const year of [1, 2, 3, 4, 5]) home.write(`Documents/202${year}.tax`, "x");
  home.write("Documents/keys.txt", "under the mat");
  await window.go("Folders");
  const rowOf = (name: string) => page.getByRole("listitem").filter({ has: window.button(`Remove ${name}`) });
  for (const name of ["Diary", "*.tax", "Dairy", "keys"]) {
    await page.getByLabel("Name to hide").fill(name);
    await window.click("Add");
    await rowOf(name).waitFor();
    await expect.poll(() => page.getByLabel("Name to hide").inputValue()).toBe("");
  }

  await window.shows(/Matches 2 items:\s+~.Documents.Diary\.docx\s+~.Documents.Diary\.txt/, rowOf("Diary"));
  await window.shows("Matches nothing", rowOf("Dairy"));
  await rowOf("*.tax").getByText("2 more").click();
  await window.shows(/(202\d\.tax[^]*){5}/, rowOf("*.tax"));
  await window.inspect("folders-matches");
  await page.getByLabel("What it matches: SSH and signing keys").click();
  await window.shows("~/Documents/id_rsa.bak");
  await window.inspect("folders-rule");

  const claude = await window.assistant();
  for (const path of hidden) expect(await canRead(claude, path)).toBe(false);
  // A name that a built-in rule also goes by.
  await window.shows(/Matches 1 item:\s+~.Documents.keys\.txt/, rowOf("keys"));
});

test("a disconnected assistant is refused while it is still open, until it is connected again", async () => {
  const window = await AppWindow.open();
  const path = window.home.write("Documents/note.txt", "hello");
  installClaude(window.home);
  await window.go("Assistants");
  await window.click("Connect Claude Desktop");
  await window.shows("Restart needed");
  const claude = await window.assistant();
  expect(await canRead(claude, path)).toBe(true);

  await window.click("Disconnect Claude Desktop");
  await window.shows("Not connected");
  expect(await canRead(claude, path)).toBe(false);

  await window.click("Connect Claude Desktop");
  await window.button("Disconnect Claude Desktop").waitFor();
  expect(await canRead(claude, path)).toBe(true);
});

test("a program set up by hand is listed, disconnected and let in", async () => {
  const window = await AppWindow.open();
  const path = window.home.write("Documents/note.txt", "hello");
  await window.go("Assistants");
  const program = await Assistant.connect("legacy", stdioServer(window.home), "Notebook");
  expect(await canRead(program, path)).toBe(true);

  await window.click("Disconnect Notebook");
  await window.shows("all it asks for is refused");
  expect(await canRead(program, path)).toBe(false);

  await window.click("Let in Notebook");
  await window.shows("Has access");
  expect(await canRead(program, path)).toBe(true);
});

test("a known assistant whose entry was pasted in by hand can be disconnected too", async () => {
  const window = await AppWindow.open();
  const path = window.home.write("Documents/note.txt", "hello");
  installClaude(window.home);
  await window.go("Assistants");
  const claude = await window.assistant();
  expect(await canRead(claude, path)).toBe(true);
  await window.shows("Has access");
  await window.inspect("assistants-pasted");

  await window.click(/^Disconnect Claude/);
  await window.shows("all it asks for is refused");
  expect(await canRead(claude, path)).toBe(false);
});

test("Disconnect everything shuts every way in, and a newcomer waits to be let in", async () => {
  const window = await AppWindow.open();
  const { home } = window;
  const path = home.write("Documents/note.txt", "hello");
  const start = (name: string, ...args: string[]) =>
    Assistant.connect("legacy", stdioServer(home, ...args), name);
  const open = [
    await window.assistant(),
    await start("Notebook"),
    await start("Planner", home.path("Documents")),
  ];
  for (const program of open) expect(await canRead(program, path)).toBe(true);

  await window.go("Settings");
  await window.click("Disconnect everything…");
  await window.click("Disconnect everything");
  await window.shows("Everything is disconnected");
  for (const program of [...open, await start("Notebook")]) expect(await canRead(program, path)).toBe(false);

  await window.go("Assistants");
  await window.shows("a new program is refused at first");
  const newcomer = await start("Scribe");
  expect(await canRead(newcomer, path)).toBe(false);
  await window.button("Let in Scribe").scrollIntoViewIfNeeded();
  await window.inspect("assistants-by-hand");
  await window.click("Let in Scribe");
  await window.button("Disconnect Scribe").waitFor();
  expect(await canRead(newcomer, path)).toBe(true);
  for (const program of open) expect(await canRead(program, path)).toBe(false);
});

test("Allow for an hour shows on every page with its end, and can be ended", async () => {
  const window = await AppWindow.open("ask");
  const path = window.home.write("Documents/soup.md", "leeks");
  const claude = await window.assistant();
  const allowed = canWrite(claude, path);
  await window.click("Allow for an hour");
  expect(await allowed).toBe(true);
  await claude.call("write_file", { path, content: "unasked" });

  const [allowance] = (await window.sidecar.ask("status")).allowances;
  const end = new Intl.DateTimeFormat("en-US", { timeStyle: "short" }).format(allowance?.until);
  for (const title of Object.keys(PAGES)) {
    await window.go(title);
    const sentence = `Until ${end}, Claude does not have to ask before changing Documents.`;
    await window.shows(new RegExp(sentence.replace(/\s/g, "\\s")));
  }
  await window.click("Pause");
  await window.shows("Assistants cannot read or change anything");
  await window.resize("smallest");
  await window.inspect("allowance-small");
  await window.click("Resume", window.page.getByRole("main"));

  await window.click("End now: Claude in Documents");
  await window.button(/^End now/).waitFor({ state: "detached" });
  await window.shows("Ready");
  const asked = canWrite(claude, path);
  await window.click("Deny");
  expect(await asked).toBe(false);
});

test("an hour that has run out leaves the page by itself", async () => {
  const window = await AppWindow.open("ask");
  const status = await window.sidecar.ask("status");
  const allowance = { actor: "Claude", folder: window.home.path("Documents"), until: Date.now() };
  window.overrides.status = () => ({ result: { ...status, allowances: [allowance] } });
  await window.refocus();
  await window.button(/^End now/).waitFor();

  window.overrides.status = undefined;
  await window.button(/^End now/).waitFor({ state: "detached" });
});

test("resetting damaged settings keeps hidden names, the pause and disconnections", async () => {
  const window = await AppWindow.open();
  const { home, sidecar } = window;
  const [note, diary] = [home.write("Documents/note.txt", "hi"), home.write("Documents/Diary.txt", "hi")];
  const [claude, program] = [
    await window.assistant(),
    await Assistant.connect("legacy", stdioServer(home), "Notebook"),
  ];
  expect(await canRead(program, note)).toBe(true);
  await sidecar.ask("set_privacy_patterns", { patterns: ["Diary"] });
  await sidecar.ask("let_in", { name: "Notebook", let_in: false });
  await sidecar.ask("set_paused", { paused: true });
  home.write(".porchlight/settings.json", "{ oops");
  await window.page.reload();

  await window.click("Reset settings…");
  await window.click("Start afresh");
  await window.click("Documents");
  await window.shows("~/Documents");
  expect(await canRead(claude, note)).toBe(false);
  await window.click("Resume");
  await expect.poll(() => canRead(claude, note)).toBe(true);
  expect([await canRead(claude, diary), await canRead(program, note)]).toEqual([false, false]);
});
