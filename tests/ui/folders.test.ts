import { renameSync } from "node:fs";
import { expect, test } from "vitest";
import { AppWindow } from "./window.ts";

test("a folder is picked, narrowed and removed, and each applies to the very next call", async () => {
  const window = await AppWindow.open(null);
  const path = window.home.write("Recipes/soup.md", "leeks");
  const claude = await window.assistant();
  await window.inspect("activity-empty");
  await window.click("Choose a folder");
  await window.heading("Choose a folder to share").waitFor();
  await window.inspect("folders-empty");

  window.answers.pick_folders = [window.home.path("Recipes")];
  await window.click("Share a folder…");
  await window.shows("~/Recipes");
  await claude.call("write_file", { path, content: "onions" });

  await window.choose("Look only");
  const access = async () => (await window.sidecar.ask("folders")).shared[0]?.access;
  await expect.poll(access).toBe("read_only");
  expect(await claude.attempt("write_file", { path, content: "x" })).toMatchObject({ failed: true });

  await window.click("Stop sharing Recipes");
  await window.shows("Recipes is no longer shared.");
  // It stays for as long as the keyboard is on it.
  await window.button("Share again").focus();
  expect(await claude.attempt("read_file", { path })).toMatchObject({ failed: true });

  await window.click("Share again");
  await expect.poll(access).toBe("read_only");
});

test("dropping a shared folder again keeps its access, and a bad drop holds up no other", async () => {
  const window = await AppWindow.open("read_only");
  const { home } = window;
  await window.go("Folders");
  await window.drop(home.write("note.txt", ""), home.path("Documents"), home.folder("Photos"));

  await window.shows("note.txt", window.page.getByRole("region", { name: "Messages" }));
  const { shared } = await window.sidecar.ask("folders");
  expect(shared).toMatchObject([
    { name: "Documents", access: "read_only" },
    { name: "Photos", access: "read_write" },
  ]);
});

test("the whole home is shared only after a warning", async () => {
  const window = await AppWindow.open(null);
  const shared = async () => (await window.sidecar.ask("folders")).shared.map((folder) => folder.path);
  await window.go("Folders");

  await window.drop(window.home.root);
  await window.heading("Share this much?").waitFor();
  await window.inspect("folders-warning");
  await window.page.keyboard.press("Escape");
  await window.dialog.waitFor({ state: "detached" });
  expect(await shared()).toEqual([]);

  await window.drop(window.home.root);
  await window.click("Share it all");
  await expect.poll(shared).toEqual([window.home.root]);
});

test("a folder that is gone or blocked says so, with the way out", async () => {
  const window = await AppWindow.open();
  const { home } = window;
  await window.go("Folders");
  renameSync(home.path("Documents"), home.path("Away"));
  await window.refocus();
  await window.shows("This folder cannot be found");
  await window.inspect("folders-unavailable");

  renameSync(home.path("Away"), home.path("Documents"));
  await window.click("Check again");
  await window.button("Check again").waitFor({ state: "detached" });

  const folders = await window.sidecar.ask("folders");
  const shared = folders.shared.map((folder) => ({ ...folder, state: "blocked_by_macos" }));
  window.overrides.folders = () => ({ result: { ...folders, shared } });
  await window.refocus();
  await window.click("Open System Settings");
  await expect.poll(() => window.commands).toContainEqual({ command: "open_privacy_settings" });
});

test("a rule is lifted after a warning, and the person's own names are hidden", async () => {
  const window = await AppWindow.open();
  const secret = window.home.write("Documents/.env", "KEY=1");
  const diary = window.home.write("Documents/Diary/may.txt", "Dear diary");
  const claude = await window.assistant();
  const readable = async (path: string) => !(await claude.attempt("read_file", { path })).failed;
  expect([await readable(secret), await readable(diary)]).toEqual([false, true]);
  await window.go("Folders");

  await window.toggle("Hide Secret settings of programs");
  await window.click("Stop hiding");
  await expect.poll(() => readable(secret)).toBe(true);

  await window.page.getByLabel("Name to hide").fill("Diary");
  await window.click("Add");
  await window.button("Remove Diary").waitFor();
  expect(await readable(diary)).toBe(false);
  await window.inspect("folders-hidden");

  await window.click("Remove Diary");
  await expect.poll(() => readable(diary)).toBe(true);
});

test("folder names can be read whole at the smallest size, in the welcome too", async () => {
  const window = await AppWindow.firstRun();
  const names = [
    "Household accounts",
    "Letters to and from the council about the new garden wall, 2019 to 2024",
  ];
  await window.resize("smallest");
  await window.button("Another folder…").waitFor();
  await window.drop(...names.map((name) => window.home.folder(name)));

  async function expectReadable(picture: string) {
    for (const [index, name] of names.entries()) {
      const { lines, cut } = await window.page.getByText(name, { exact: true }).evaluate((text) => ({
        lines: text.getClientRects().length,
        cut: [text, text.parentElement].some((box) => box && box.scrollWidth > box.clientWidth),
      }));
      expect(cut).toBe(false);
      expect(lines).toBeLessThanOrEqual(index === 0 ? 1 : 2);
    }
    await window.inspect(picture);
  }
  await expectReadable("welcome-names-small");
  await window.click("Skip");
  await window.go("Folders");
  await expectReadable("folders-names-small");
});
