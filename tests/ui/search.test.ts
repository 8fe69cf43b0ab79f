import { readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { docx, pdf } from "../support/documents.ts";
import { Home } from "../support/home.ts";
import type { Reply } from "./sidecar.ts";
import { AppWindow } from "./window.ts";

const found = (window: AppWindow) => window.page.getByRole("list", { name: "Files found" });
const names = (window: AppWindow) => found(window).locator("strong").allInnerTexts();
const search = (window: AppWindow, words: string) => window.page.getByRole("searchbox").fill(words);

async function openSearch() {
  const home = new Home();
  home.write("Documents/Flat/Scan 12.pdf", await pdf("The rent is monthly.", "The deposit is 900 euros."));
  home.write("Documents/Minutes.docx", await docx("Garden club", "We agreed to plant the pear tree."));
  const window = await AppWindow.open("read_write", home);
  await window.go("Search");
  return window;
}

test("a passage is found with its page, and its file is opened or shown", async () => {
  const window = await openSearch();
  await window.heading("What do you remember of it?").waitFor();
  await window.inspect("search-start");

  await window.page.keyboard.type("DEPOSITS");
  await window.shows(
    /Scan 12\.pdf[^]*~.Documents.Flat[^]*Page 2\s+The deposit is 900 euros\./,
    found(window),
  );
  expect(await found(window).locator("mark").allInnerTexts()).toEqual(["deposit"]);

  const path = window.home.path("Documents/Flat/Scan 12.pdf");
  await window.click("Open Scan 12.pdf");
  await window.click("Show Scan 12.pdf in its folder");
  await expect.poll(() => window.commands).toContainEqual({ command: "reveal", path });
  expect(window.commands).toContainEqual({ command: "open_original", path });

  await window.go("Activity");
  await window.heading("Now for an assistant").waitFor();
  await window.go("Search");
  await expect.poll(() => names(window)).toEqual(["Scan 12.pdf"]);
});

test("results follow the disk, stay text, and own up to a locked file", async () => {
  const window = await openSearch();
  await search(window, "quince");
  await window.heading("Nothing found").waitFor();
  await window.inspect("search-nothing");

  window.home.write("Documents/Jam.txt", "<img src=x onerror=console.error(1)> quince");
  window.home.write("Documents/Payslip.pdf", readFileSync(join(import.meta.dirname, "locked.pdf")));
  await window.shows("<img src=x onerror=console.error(1)> quince", found(window));
  const leftOut = window.page.getByText("Not everything could be searched");
  await leftOut.waitFor();
  expect(await window.page.getByText(/locked.*Payslip/).isVisible()).toBe(false);
  await leftOut.click();
  await window.shows(/locked.*Payslip\.pdf/);
  expect(await window.page.locator("main img").count()).toBe(0);
  await window.inspect("search-notes");
});

test("it says of which files it shows only some of the matches", async () => {
  const window = await openSearch();
  window.home.write("Documents/Lease.pdf", await pdf("The deposit.", "A deposit.", "No deposit."));
  await search(window, "deposit");
  await expect.poll(async () => (await names(window)).length).toBe(2);
  const withMore = found(window).getByRole("listitem").filter({ hasText: "more matches in this file" });
  expect(await withMore.locator("strong").allInnerTexts()).toEqual(["Lease.pdf"]);
  await window.inspect("search-more");
});

test("it counts every file, goes on to the rest, and narrows by kind, folder and date", async () => {
  const window = await openSearch();
  const { home, page } = window;
  for (let number = 0; number < 59; number++) home.write(`Documents/Bills/${number}.txt`, "An invoice.");
  const sheet = "Documents/Costs.csv";
  home.write(sheet, "What,Who,Cost\nInvoice,Plumber,80\nRent,Landlord,900\n");
  utimesSync(home.path(sheet), new Date(2001, 5), new Date(2001, 5));
  await search(window, "invoi");
  await window.shows("60 files found, of which the best 40 are shown");
  await window.inspect("search-many");
  await window.click("Show more");
  await expect.poll(async () => (await names(window)).length).toBe(60);

  await page.getByLabel("Kind of file").selectOption("Spreadsheets");
  await expect.poll(() => names(window)).toEqual(["Costs.csv"]);
  await page.getByLabel("Last changed").selectOption("Past 7 days");
  await window.heading("Nothing found").waitFor();
  await page.getByLabel("Kind of file").selectOption("Any kind");
  await window.shows("59 files found");

  await page.getByLabel("Last changed").selectOption("Any time");
  await search(window, "plumbr ");
  await window.shows(/“plumber” for “plumbr”[^]*Invoice.+Plumber.+80/);
  expect(await found(window).innerText()).not.toMatch(/Landlord|\|/);
  await window.inspect("search-row");

  await search(window, "the");
  window.answers.pick_folders = [home.path("Documents/Flat")];
  await page.getByLabel("Folder", { exact: true }).selectOption("A folder inside these…");
  await expect.poll(() => names(window)).toEqual(["Scan 12.pdf"]);
  await window.inspect("search-folder");
});

test("a folder that is switched off is left out, and the page says so", async () => {
  const window = await openSearch();
  await search(window, "pear");
  await expect.poll(() => names(window)).toEqual(["Minutes.docx"]);

  await window.toggle("Search in Documents");
  await window.shows(/Documents is left out[^]*Nothing found/);
  await window.inspect("search-off");
  await window.toggle("Search in Documents");
  await expect.poll(() => names(window)).toEqual(["Minutes.docx"]);
});

test("it says when it is paused, and when no folder is shared", async () => {
  const window = await openSearch();
  await search(window, "pear");
  await window.click("Pause");
  await window.heading("Search is paused too").waitFor();
  await window.inspect("search-paused");
  await window.click("Resume", window.page.getByRole("main"));
  await expect.poll(() => names(window)).toEqual(["Minutes.docx"]);

  await window.sidecar.ask("unshare_folder", { path: window.home.path("Documents") });
  await window.heading("Nothing to search yet").waitFor();
  await window.inspect("search-empty");
});

test("a backlog shows as progress, a slow search as loading, and a failed one says why", async () => {
  const window = await openSearch();
  const { overrides, page } = window;
  let answer: (reply: Reply) => void = () => undefined;
  const reply = new Promise<Reply>((resolve) => (answer = resolve));
  overrides.index_progress = () => ({ result: { files: 4000, waiting: 3000, away: ["/Volumes/Backup"] } });
  overrides.search = () => reply;
  await window.refocus();
  await search(window, "pear");

  await window.shows(/1,000 of 4,000 files[^]*Waiting for Backup, which cannot be opened now/);
  await page.getByRole("status", { name: "Loading" }).waitFor();
  await window.inspect("search-loading");

  answer({ error: { code: "ERR_INTERNAL", message: "The disk did not answer." } });
  await window.shows("The disk did not answer.", page.getByRole("alert"));
});

test.each([
  ["its index cannot be opened", ".porchlight/index-2", /could not keep its own records/],
  ["the history is damaged", ".porchlight/history/history.db", /ready for searching has stopped/],
])("it says why documents are not being read when %s", async (_, spoiled, reason) => {
  const home = new Home();
  home.write("Documents/Jam.txt", "quince");
  home.write(spoiled, "rubbish ".repeat(1000));
  const window = await AppWindow.open("read_write", home);
  await window.go("Search");

  const alert = window.page.getByRole("alert").filter({ hasText: "Searches may miss some documents." });
  await window.shows(reason, alert);
  expect(await alert.innerText()).not.toMatch(/os error|sqlite/i);
  await window.inspect("search-stopped");
});
