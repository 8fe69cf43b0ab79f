import { expect, test } from "vitest";
import { Home } from "../support/home.ts";
import { installClaude, startClaude } from "./fixtures.ts";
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

  const claude = await startClaude(home);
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

async function atLastStep() {
  const home = new Home();
  home.folder("Documents");
  installClaude(home);
  const window = await AppWindow.firstRun(home);
  await window.click("Documents");
  await window.click("Continue");
  await window.click("Connect Claude Desktop");
  await window.heading("Now give it a try").waitFor();
  return window;
}

test("a refused call, the setup check and a pause are not It works", async () => {
  const window = await atLastStep();
  const { home, sidecar } = window;
  const claude = await startClaude(home);
  const list = (folder: string) => claude.attempt("list_directory", { path: home.folder(folder) });
  await window.click("Check my setup");
  await window.heading("Everything works").waitFor();
  await window.click("Done");

  expect(await list("Private")).toMatchObject({ failed: true });
  await window.shows(/Claude tried to .*Private/, window.page.getByRole("alert"));
  await window.inspect("welcome-refused");

  await sidecar.ask("set_paused", { paused: true });
  expect(await list("Documents")).toMatchObject({ failed: true });
  await window.page.getByRole("alert").waitFor({ state: "detached" });
  await window.click("Resume");
  await window.button("Resume").waitFor({ state: "detached" });
  await window.shows("That did not go through");

  await list("Documents");
  await window.heading("It works").waitFor();
  await sidecar.ask("set_paused", { paused: true });
  await window.heading("It works").waitFor({ state: "detached" });
});

test("a restart goes on from the step that the person was at", async () => {
  const window = await atLastStep();
  await window.restart();
  await window.heading("Now give it a try").waitFor();

  await window.click("Back");
  await window.restart();
  await window.heading("Connect your assistant").waitFor();

  await window.sidecar.ask("remove_folder", { path: window.home.path("Documents"), leftover: null });
  await window.restart();
  await window.heading("Welcome to Porchlight").waitFor();
});

test("a double click on a folder's card shares it, however quickly the card turns", async () => {
  const home = new Home();
  home.folder("Documents");
  const window = await AppWindow.firstRun(home);
  const { mouse } = window.page;
  await window.click("Documents");
  await window.page.getByRole("button", { name: "Documents", pressed: true }).waitFor();
  await mouse.down({ clickCount: 2 });
  await mouse.up({ clickCount: 2 });
  expect(await window.asked()).not.toContain("remove_folder");

  await window.click("Documents");
  await window.shows("Documents is no longer shared.");
  await window.resize("smallest");
  await window.inspect("welcome-unshared-small");
  await window.click("Skip");
  await window.heading("Activity").waitFor();
});
