import { expect, test } from "vitest";
import { Home } from "../support/home.ts";
import { Assistant, type Command } from "../support/mcp.ts";
import { CLAUDE_CONFIG, installClaude } from "./fixtures.ts";
import { AppWindow } from "./window.ts";

test("three clicks configure it, and the first real call turns the screen to It works", async () => {
  const home = new Home();
  for (const name of ["Documents", "Desktop", "Downloads"]) home.folder(name);
  installClaude(home);
  home.folder(".cursor");
  const window = await AppWindow.firstRun(home);
  await window.button("Documents").waitFor();
  await window.inspect("welcome");

  await window.click("Documents");
  await window.shows("~/Documents");
  await window.inspect("welcome-chosen");
  await window.click("Continue");
  await window.button("Connect Claude Desktop").waitFor();
  await window.inspect("welcome-connect");
  await window.click("Connect Claude Desktop");

  await window.shows("Closing its window is not enough");
  await window.inspect("welcome-try");
  await window.click("Copy the prompt");
  expect(await window.clipboard()).toContain("my Documents folder");

  const { mcpServers } = JSON.parse(home.read(CLAUDE_CONFIG)) as { mcpServers: { porchlight: Command } };
  const claude = await Assistant.connect("legacy", { ...mcpServers.porchlight, env: home.env });
  await window.shows("Waiting to hear");
  await claude.call("list_directory", { path: home.path("Documents") });
  await window.heading("It works").waitFor();
  await window.inspect("welcome-works");

  await window.click("Done");
  await window.heading("Activity").waitFor();
  expect(await window.sidecar.ask("preferences")).toMatchObject({ welcomed: true });
});

test("with no assistant installed it says where to get one, and can be skipped", async () => {
  const window = await AppWindow.firstRun();
  expect(await window.button("Continue").isDisabled()).toBe(true);
  await window.drop(window.home.folder("Recipes"));
  await window.click("Continue");

  await window.click("Get Claude Desktop");
  await expect.poll(() => window.commands).toContainEqual({ command: "open_homepage", id: "claude-desktop" });
  await window.inspect("welcome-no-assistant");

  installClaude(window.home);
  await window.refocus();
  await window.button("Connect Claude Desktop").waitFor();

  await window.click("Skip");
  await window.heading("Now for an assistant").waitFor();
});
