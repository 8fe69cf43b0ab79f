import { expect, test } from "vitest";
import { CLAUDE_CONFIG } from "./fixtures.ts";
import { AppWindow } from "./window.ts";

test("k4_connected only after a handshake, and repaired when the entry is dropped", async () => {
  const window = await AppWindow.open();
  const { home } = window;
  const original = `{\n  "mcpServers": {\n    "other": { "command": "other" }\n  }\n}\n`;
  home.write(CLAUDE_CONFIG, original);
  await window.go("Assistants");
  const state = window.page.getByRole("listitem").filter({ hasText: "Claude Desktop" }).getByRole("status");
  await window.shows("Not connected", state);

  await window.click("Connect Claude Desktop");
  await window.shows("Restart needed", state);
  await window.assistant();
  await window.shows("Connected", state);

  home.write(CLAUDE_CONFIG, original);
  await window.refocus();
  await window.shows("Needs repair", state);
  await window.inspect("assistants-repair");
  await window.click("Repair Claude Desktop");
  await window.button("Repair Claude Desktop").waitFor({ state: "detached" });
  expect(home.read(CLAUDE_CONFIG)).toContain("porchlight");

  await window.click("Disconnect Claude Desktop");
  await window.shows("Not connected", state);
  expect(home.read(CLAUDE_CONFIG)).toBe(original);
});

test("k3_a configuration that does not parse is explained and left alone", async () => {
  const window = await AppWindow.open();
  const broken = `{\n  "mcpServers": oops\n}`;
  const path = window.home.write(CLAUDE_CONFIG, broken);
  await window.go("Assistants");
  await window.shows(/line 2/i);

  await window.click("Connect Claude Desktop");
  await window.shows(/line 2/i, window.page.getByRole("region", { name: "Messages" }));
  await window.inspect("assistants-broken");
  expect(window.home.read(CLAUDE_CONFIG)).toBe(broken);

  await window.click("Show the file");
  await expect.poll(() => window.commands).toContainEqual({ command: "reveal", path });
});

test("another server's folders are imported, and any other assistant gets a snippet", async () => {
  const window = await AppWindow.open(null);
  const path = window.home.folder("Projects");
  const filesystem = { command: "npx", args: ["-y", "@modelcontextprotocol/server-filesystem", path] };
  window.home.write(CLAUDE_CONFIG, JSON.stringify({ mcpServers: { filesystem } }));
  await window.go("Assistants");

  await window.click("Share here too");
  await window.button("Share here too").waitFor({ state: "detached" });
  expect((await window.sidecar.ask("folders")).shared).toMatchObject([{ path }]);

  await window.click("Copy the settings");
  expect(await window.clipboard()).toBe((await window.sidecar.ask("assistants")).snippet);
});

test("a failure stays while its cause does, and goes when that is put right", async () => {
  const window = await AppWindow.open();
  const { home } = window;
  const toast = window.page.getByRole("region", { name: "Messages" }).getByText(/line 2/i);
  home.write(CLAUDE_CONFIG, `{\n  "mcpServers": oops\n}`);
  await window.go("Assistants");
  await window.click("Connect Claude Desktop");
  await toast.waitFor();

  await window.click("Show the file");
  await window.refocus();
  await window.go("Folders");
  expect(await toast.count()).toBe(1);

  home.write(CLAUDE_CONFIG, "{}");
  await window.refocus();
  await toast.waitFor({ state: "detached" });
});
