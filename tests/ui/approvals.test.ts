import { expect, test } from "vitest";
import { AppWindow } from "./window.ts";

async function asking() {
  const window = await AppWindow.open("ask");
  const path = window.home.write("Documents/soup.md", "leeks\n");
  const claude = await window.assistant();
  const write = (content: string) => claude.attempt("write_file", { path, content });
  return { window, write, soup: () => window.home.read(path) };
}

test("k10_a change waits for its answer: Deny, Escape and a stray Enter all mean no", async () => {
  const { window, write, soup } = await asking();
  const { keyboard } = window.page;
  for (const refuse of [
    () => window.click("Deny"),
    () => keyboard.press("Escape"),
    () => keyboard.press("Enter"),
  ]) {
    const reply = write("onions\n");
    await window.heading(/^Claude wants to .*soup\.md/).waitFor();
    await window.shows(/Denied in \d+ s/, window.dialog);
    await refuse();
    expect(await reply).toMatchObject({ failed: true });
    await window.dialog.waitFor({ state: "detached" });
  }
  expect(soup()).toBe("leeks\n");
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
  expect(await window.dialog.getByRole("button").allInnerTexts()).toEqual(["Deny", "Allow once"]);
  await window.click("Deny");
  await reply;
  expect(window.home.read("Documents/Photos/500.jpg")).toBe("");
});
