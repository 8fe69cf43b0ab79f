// The person is quicker than the sidecar: changes keep their order, and none is built on what a page last saw.

import { expect, test } from "vitest";
import { installClaude } from "./fixtures.ts";
import { AppWindow } from "./window.ts";

async function openAt(page: string) {
  const window = await AppWindow.open();
  await window.go(page);
  return window;
}

const sharedIn = (window: AppWindow) => async () => (await window.sidecar.ask("folders")).shared;

test("Share again brings back the access that was set last, though the row never heard of it", async () => {
  const window = await openAt("Folders");
  const path = window.home.path("Documents");
  await window.button("Stop sharing Documents").waitFor();
  const narrowing = window.holdRequests("set_access");

  await window.choose("Look only");
  await narrowing.reached;
  await window.click("Stop sharing Documents");
  expect(await window.asked()).not.toContain("remove_folder");
  narrowing.open();

  await window.click("Share again");
  await expect.poll(sharedIn(window)).toMatchObject([{ path, access: "read_only" }]);
});

test("the last of several quick choices is the one shown and the one that holds", async () => {
  const window = await openAt("Folders");
  const first = window.holdRequests("set_access");
  await window.choose("Ask first");
  await window.choose("Look only");

  const refreshed = window.holdReplies("folders");
  await window.refocus();
  await refreshed.reached;
  refreshed.open();
  expect((await window.asked()).filter((method) => method === "set_access")).toHaveLength(1);
  expect(await window.page.getByRole("radio", { name: "Look only" }).isChecked()).toBe(true);

  first.open();
  await expect.poll(sharedIn(window)).toMatchObject([{ access: "read_only" }]);
});

test("a row that is still on the page cannot share a removed folder again", async () => {
  const window = await openAt("Folders");
  await window.button("Stop sharing Documents").waitFor();
  window.holdReplies("folders");
  await window.sidecar.ask("remove_folder", { path: window.home.path("Documents"), leftover: null });

  await window.choose("Ask first");
  await window.button("Dismiss").waitFor();
  expect(await sharedIn(window)()).toEqual([]);
});

test("dropping a folder does not widen what the page has yet to hear was narrowed", async () => {
  const window = await openAt("Folders");
  const path = window.home.path("Documents");
  await window.button("Stop sharing Documents").waitFor();
  window.holdReplies("folders");
  await window.sidecar.ask("set_access", { path, access: "read_only" });

  await window.drop(path);
  await window.shows("Documents is shared as Look only.");
  expect(await sharedIn(window)()).toMatchObject([{ access: "read_only" }]);
});

test("Share again is no longer offered once the folder has been shared anew", async () => {
  const window = await openAt("Folders");
  await window.click("Stop sharing Documents");
  await window.button("Share again").focus();
  await window.drop(window.home.path("Documents"));
  await window.button("Stop sharing Documents").waitFor();
  await window.button("Share again").waitFor({ state: "detached" });
});

test("Pause and an answer go ahead of a change that is stuck, and Resume does not", async () => {
  const window = await AppWindow.open("ask");
  const path = window.home.write("Documents/soup.md", "leeks");
  const claude = await window.assistant();
  await window.go("Folders");
  const narrowing = window.holdRequests("set_access");
  await window.choose("Look only");
  await narrowing.reached;

  const writing = claude.attempt("write_file", { path, content: "onions" });
  await window.click("Deny");
  expect(await writing).toMatchObject({ failed: true });
  await window.click("Pause");
  await window.shows("Assistants cannot read or change anything");

  await window.click("Resume", window.page.getByRole("main"));
  expect((await window.asked()).filter((method) => method === "set_paused")).toHaveLength(1);
  narrowing.open();
  await expect.poll(() => window.sidecar.ask("status")).toMatchObject({ paused: false });
  expect(await sharedIn(window)()).toMatchObject([{ access: "read_only" }]);
});

test("hidden names are added to and removed from the saved list, not the one on the page", async () => {
  const window = await AppWindow.open();
  await window.sidecar.ask("set_privacy_patterns", { patterns: ["Diary", "Taxes", "Wills"] });
  await window.go("Folders");
  const saving = window.holdRequests("set_privacy_patterns");

  await window.click("Remove Diary");
  await window.click("Remove Taxes");
  await window.page.getByLabel("Name to hide").fill("Letters");
  await window.click("Add");
  saving.open();
  await expect.poll(() => window.sidecar.ask("privacy")).toMatchObject({ patterns: ["Wills", "Letters"] });
});

test("an address that was just removed does not come back with the next change", async () => {
  const window = await AppWindow.open();
  const allowed_hosts = ["wiki.example", "printer.example"];
  await window.sidecar.prefer({ web_access: true, allowed_hosts });
  await window.go("Settings");
  const saving = window.holdRequests("set_preferences");

  for (const host of allowed_hosts) await window.click(`Remove ${host}`);
  await window.page.getByLabel("Keep earlier versions for").selectOption("90 days");
  saving.open();
  await expect
    .poll(() => window.sidecar.ask("preferences"))
    .toMatchObject({ allowed_hosts: [], undo_days: 90 });
});

test("the switch for hooks does not connect an assistant that was just disconnected", async () => {
  const window = await AppWindow.open();
  window.home.folder(".claude");
  await window.sidecar.ask("connect", { id: "claude-code", hooks: null });
  await window.go("Assistants");
  const disconnecting = window.holdRequests("disconnect");

  await window.click("Disconnect Claude Code");
  await window.go("Settings");
  await window.toggle("Convert documents for Claude Code");
  disconnecting.open();
  await window.shows("Claude Code is no longer connected, so nothing was changed.");
  const { known } = await window.sidecar.ask("assistants");
  expect(known.find(({ id }) => id === "claude-code")).toMatchObject({ connection: "not_connected" });
});

test("Disconnect everything is not overtaken by a Connect made before it", async () => {
  const window = await AppWindow.open();
  installClaude(window.home);
  await window.go("Assistants");
  const connecting = window.holdRequests("connect");

  await window.click("Connect Claude Desktop");
  await window.go("Settings");
  await window.click("Disconnect everything…");
  await window.click("Disconnect everything");
  expect(await window.asked()).not.toContain("disconnect_everything");
  connecting.open();
  await window.shows("Everything is disconnected");
  const { known } = await window.sidecar.ask("assistants");
  expect(known.filter(({ connection }) => connection !== "not_connected")).toEqual([]);
});

test("a folder that is left out of searches and removed at once comes back left out", async () => {
  const window = await openAt("Search");
  const leavingOut = window.holdRequests("set_indexed");
  await window.toggle("Search in Documents");
  await window.go("Folders");
  await window.click("Stop sharing Documents");
  leavingOut.open();

  await window.click("Share again");
  await expect.poll(sharedIn(window)).toMatchObject([{ indexed: false }]);
});
