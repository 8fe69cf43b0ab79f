import { expect, test } from "vitest";
import { items } from "./timeline.ts";
import { AppWindow } from "./window.ts";

async function asking() {
  const window = await AppWindow.open("ask");
  const path = window.home.write("Documents/soup.md", "leeks\n");
  const claude = await window.assistant();
  const write = (content: string) => claude.attempt("write_file", { path, content });
  return { window, claude, write, soup: () => window.home.read(path) };
}

const takesAnswers = (window: AppWindow) => window.button("Deny").click({ trial: true });
const questions = async (window: AppWindow) => (await window.sidecar.ask("status")).approvals.length;

test("k10_a change waits for its answer: Deny, Escape and the first button all mean no", async () => {
  const { window, write, soup } = await asking();
  const { keyboard } = window.page;
  for (const refuse of [
    () => window.click("Deny"),
    () => keyboard.press("Escape"),
    () => keyboard.press("Tab").then(() => keyboard.press("Enter")),
  ]) {
    const reply = write("onions\n");
    await window.heading("Claude wants to replace soup.md").waitFor();
    await window.shows(/Denied in \d+ s/, window.dialog);
    await takesAnswers(window);
    await refuse();
    expect((await reply).text).toContain("said no");
    await window.dialog.waitFor({ state: "detached" });
  }
  expect(soup()).toBe("leeks\n");
});

test("the question counts and names the files, says replace, and shows each difference", async () => {
  const { window, claude } = await asking();
  const { home, dialog } = window;
  home.write("Documents/todo.txt", "buy milk today\n");
  home.write("Documents/will.txt", "all to Ann\n");
  const entries = [
    { path: "todo.txt", content: "buy bread today\n" },
    { path: "will.txt", content: "all to Bob\n" },
  ];
  const reply = claude.attempt("write", { operation: "put", entries });

  await window.heading(/^Claude wants to replace (2 files|todo\.txt and will\.txt)/).waitFor();
  await window.shows(/Would replace ~.Documents.todo\.txt[^]*Would replace ~.Documents.will\.txt/, dialog);
  expect(await dialog.locator("h3, mark").allInnerTexts()).toEqual(
    "todo.txt milk bread will.txt Ann Bob".split(" "),
  );
  await takesAnswers(window);
  await window.inspect("approval-batch");
  await window.page.setViewportSize({ width: 720, height: 520 });
  await window.inspect("approval-batch-small");
  await window.click("Deny");
  await reply;
});

test("a move by pattern asks about the files, not about their folder", async () => {
  const { window, claude } = await asking();
  for (let n = 1; n <= 25; n++) window.home.write(`Documents/Desk/photo${n}.jpg`, "picture");
  const entries = [{ source_path: "Desk", name_pattern: "*.jpg", destination_path: "Photos" }];
  const reply = claude.attempt("write", { operation: "move", entries });

  await window.heading(/^Claude wants to .*move 25 files to Photos/).waitFor();
  const listed = await items(window.dialog).allInnerTexts();
  await window.click("Next");
  listed.push(...(await items(window.dialog).allInnerTexts()));
  expect(listed.filter((text) => /^Would move .*photo\d+\.jpg/.test(text))).toHaveLength(25);
  await window.click("Deny");
  await reply;
});

/** Stops the page's clock, so that a test decides how long hands rest, however busy the computer is. */
async function stopClock({ page }: AppWindow) {
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 5000);
  return (ms: number) => page.clock.runFor(ms);
}

test("keys that the person was already typing do not answer, however long they go on", async () => {
  const { window, write, soup } = await asking();
  const { keyboard } = window.page;
  const pass = await stopClock(window);
  const reply = write("onions\n");
  await window.dialog.waitFor();
  for (const key of "Enter Space Escape Tab Enter Tab Tab Space Escape Escape Enter".split(" ")) {
    await keyboard.press(key);
    await pass(300);
  }
  // Nor does the next word of a slow typist.
  await pass(2000);
  for (const key of ["Space", "Enter"]) await keyboard.press(key);

  await window.click("Allow once");
  expect(await reply).toMatchObject({ failed: false });
  expect(soup()).toBe("onions\n");
});

test("a held key answers one question, and not the one that takes its place", async () => {
  const { window, write } = await asking();
  const { keyboard } = window.page;
  const replies = [write("onions\n"), write("carrots\n")];
  await window.shows("1 more request waiting", window.dialog);
  await takesAnswers(window);
  await keyboard.down("Escape");
  await window.dialog.getByText("more request").waitFor({ state: "detached" });
  await keyboard.down("Escape");
  await takesAnswers(window);
  await keyboard.down("Escape");
  await keyboard.up("Escape");

  await window.click("Allow once");
  expect((await Promise.all(replies)).map(({ failed }) => failed).sort()).toEqual([false, true]);
});

test("a click under way does not answer, nor does a second click meant for the question before", async () => {
  const { window, write, soup } = await asking();
  const { mouse } = window.page;
  const replies = [write("onions\n"), write("carrots\n")];
  await window.shows("1 more request waiting", window.dialog);
  await takesAnswers(window);
  const pass = await stopClock(window);
  await window.click("Allow once");
  await window.dialog.getByText("more request").waitFor({ state: "detached" });
  await Promise.race(replies);
  const allowed = soup();

  await window.button("Allow once").hover({ force: true });
  await mouse.down();
  await mouse.up();
  await mouse.down();
  await pass(2000);
  await mouse.up();
  expect(await questions(window)).toBe(1);

  await window.click("Deny");
  await Promise.all(replies);
  expect(soup()).toBe(allowed);
});

test("Allow once asks again, and Allow for an hour does not", async () => {
  const { window, write, soup } = await asking();
  for (const answer of ["Allow once", "Allow for an hour"]) {
    const reply = write(answer);
    await window.click(answer);
    expect(await reply).toMatchObject({ failed: false });
    expect(soup()).toBe(answer);
    await window.dialog.waitFor({ state: "detached" });
  }
  expect(await write("unasked")).toMatchObject({ failed: false });
});

test("a very large delete asks in any folder, and never for an hour", async () => {
  const window = await AppWindow.open();
  for (let n = 0; n < 501; n++) window.home.write(`Documents/Photos/${n}.jpg`, "");
  const claude = await window.assistant();
  const entries = [{ path: window.home.path("Documents/Photos"), recursive: true }];
  const reply = claude.attempt("write", { operation: "delete", entries });

  await window.shows("501", window.dialog);
  await window.shows(/the first 500 are listed/, window.dialog);
  expect(await window.button(/^(Deny|Allow.*)$/).allInnerTexts()).toEqual(["Deny", "Allow once"]);
  await window.click("Deny");
  await reply;
  expect(window.home.read("Documents/Photos/500.jpg")).toBe("");
});
