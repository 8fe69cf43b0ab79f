// "Check my setup": each finding carries a fix that works.

import { once } from "node:events";
import { chmodSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { Home } from "../support/home.ts";
import { CAN_HAVE_KEYRING, homeWithKeyring } from "../support/keyring.ts";
import { untilListening } from "../support/processes.ts";
import { CLAUDE_CONFIG, claudeEntry, damageHistory, installClaude, startClaude } from "./fixtures.ts";
import { AppWindow } from "./window.ts";

/** Settings, on a computer where Claude is connected and has been heard from. */
async function allSetUp(home = new Home()) {
  const window = await AppWindow.open("read_write", home);
  installClaude(home);
  await window.sidecar.ask("connect", { id: "claude-desktop", hooks: null });
  await (await startClaude(home)).call("list_directory", { path: home.path("Documents") });
  await window.go("Settings");
  return window;
}

/** Expects this one failure, in the person's words, and that its button mends it. */
async function mend(window: AppWindow, button: string) {
  await window.heading("1 thing to fix").waitFor();
  expect(await window.dialog.innerText()).not.toMatch(/`|os error|JSON|sidecar/);
  await window.click(button, window.dialog);
}

test("a pause is found and ended, also one that begins while the findings are open", async () => {
  const window = await allSetUp();
  await window.click("Check my setup");
  await window.heading("Everything works").waitFor();

  const checking = window.holdReplies("check_setup");
  await window.sidecar.ask("set_paused", { paused: true });
  await checking.reached;
  expect(await window.heading("Everything works").count()).toBe(0);
  checking.open();
  await mend(window, "Resume");
  await window.heading("Everything works").waitFor();
});

test("a lost entry is repaired from the finding, and a restart is asked for", async () => {
  const window = await allSetUp();
  window.home.write(CLAUDE_CONFIG, "{}");
  await window.click("Check my setup");
  await window.heading("1 thing to fix").waitFor();
  await window.inspect("setup-repair");
  await window.resize("smallest");
  await window.inspect("setup-repair-small");

  await mend(window, "Repair");
  await window.heading("Now restart Claude Desktop").waitFor();
  await startClaude(window.home);
  await window.heading("Everything works").waitFor();
});

test("Repair keeps the arguments that the person added", async () => {
  const window = await allSetUp();
  const { home } = window;
  const entry = claudeEntry(home);
  const porchlight = { command: home.path("gone/porchlight"), args: [...entry.args, "--read-only"] };
  home.write(CLAUDE_CONFIG, JSON.stringify({ mcpServers: { porchlight } }));

  await window.go("Assistants");
  await window.click("Repair Claude Desktop");
  await expect.poll(() => claudeEntry(home)).toMatchObject({ command: entry.command, args: porchlight.args });
});

test.skipIf(process.platform === "win32")("a server that may no longer be run is mended", async () => {
  const window = await allSetUp();
  const { home } = window;
  const { command } = claudeEntry(home);
  expect(command.startsWith(home.root), "the server is a copy in the test's own home").toBe(true);
  chmodSync(command, 0o644);

  await window.click("Check my setup");
  await mend(window, "Repair");
  await window.heading(/^(Everything works|Now restart Claude Desktop)$/).waitFor();
  await (await startClaude(home)).call("list_directory", { path: home.path("Documents") });
});

test("a folder that is gone is unshared, and another is chosen, from the findings", async () => {
  const window = await allSetUp();
  rmSync(window.home.path("Documents"), { recursive: true });
  window.answers.pick_folders = [window.home.folder("Recipes")];

  await window.click("Check my setup");
  await mend(window, "Stop sharing it");
  await mend(window, "Share a folder…");
  await window.heading("Everything works").waitFor();
});

test("with no assistant, the finding leads to the list of them", async () => {
  const window = await AppWindow.open();
  await window.go("Assistants");
  await window.click("Check my setup");
  await mend(window, "Go to Assistants");
  await window.dialog.waitFor({ state: "detached" });
});

test.runIf(CAN_HAVE_KEYRING)("a busy port is a finding, and a free one is taken", async () => {
  const window = await allSetUp(await homeWithKeyring());
  const squatter = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void squatter.close());
  await once(squatter, "listening");
  const { port } = squatter.address() as AddressInfo;
  await window.sidecar.prefer({ http_enabled: true, http_port: port });
  await window.button("Use a free port").waitFor();

  await window.click("Check my setup");
  await mend(window, "Use a free port");
  await window.heading("Everything works").waitFor();
  const { http_port } = await window.sidecar.ask("preferences");
  expect(http_port).not.toBe(port);
  await untilListening(http_port);
});

test("a damaged history is a finding too", async () => {
  const window = await allSetUp();
  await window.restart(() => damageHistory(window.home));
  await window.go("Settings");
  await window.click("Check my setup");
  await mend(window, "Mend the record");
  await window.click("Close");
  await window.heading("Everything works").waitFor();
});

test("the welcome has the same fixes", async () => {
  const home = new Home();
  home.folder("Documents");
  installClaude(home);
  const window = await AppWindow.firstRun(home);
  await window.click("Documents");
  await window.click("Continue");
  await window.click("Connect Claude Desktop");
  await window.heading("Now give it a try").waitFor();

  home.write(CLAUDE_CONFIG, "{}");
  await window.click("Check my setup");
  await mend(window, "Repair");
  await window.heading("Now restart Claude Desktop").waitFor();

  await window.sidecar.ask("disconnect", { id: "claude-desktop" });
  await window.click("Check again");
  await mend(window, "Go to Assistants");
  await window.button("Connect Claude Desktop").waitFor();
});
