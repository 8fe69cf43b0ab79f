import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { PDFDocument } from "pdf-lib";
import { expect, test } from "vitest";
import writeExcelFile from "write-excel-file/node";
import { docx, pdf, samples } from "../support/documents.ts";
import { CAN_HAVE_KEYRING, homeWithKeyring } from "../support/keyring.ts";
import { AppWindow } from "./window.ts";

const names = (window: AppWindow) =>
  window.page.getByRole("list", { name: "Readable copies" }).locator("strong").allInnerTexts();
const added = (window: AppWindow) => window.page.getByRole("region", { name: "Files you added" });
const lockedPdf = () => readFileSync(join(import.meta.dirname, "locked.pdf"));

async function openCopies(window?: AppWindow) {
  window ??= await AppWindow.open();
  await window.go("Readable copies");
  return { window, home: window.home, page: window.page, claude: await window.assistant() };
}

test("what an assistant reads is listed, searched, sorted, previewed and removed", async () => {
  const window = await AppWindow.open();
  const { home, page } = window;
  await window.go("Readable copies");
  await window.heading("No readable copies yet").waitFor();
  await window.inspect("cache-empty");

  const claude = await window.assistant();
  for (const { name, bytes } of samples) {
    await claude.call("read_file", { path: home.write(`Documents/${name}`, await bytes()) });
  }
  await expect.poll(() => names(window)).toEqual(["Budget.xlsx", "Minutes.docx", "Invoice.pdf"]);
  await page.getByLabel("Sort").selectOption("By name");
  await expect.poll(() => names(window)).toEqual(["Budget.xlsx", "Invoice.pdf", "Minutes.docx"]);
  await page.getByRole("searchbox").fill("minu");
  await expect.poll(() => names(window)).toEqual(["Minutes.docx"]);

  const path = home.path("Documents/Minutes.docx");
  await window.click(/^Minutes\.docx/);
  await window.heading("Garden committee").waitFor();
  await window.shows("All of this text has been sent to an assistant.");
  await window.choose("Exact text");
  const exact = await page.getByRole("article").locator("pre").textContent();
  expect(exact).toMatch(/^#+ Garden committee/m);
  expect(await claude.call("read_file", { path })).toContain(exact?.trim());
  await window.click("Open the original");
  await expect.poll(() => window.commands).toContainEqual({ command: "open_original", path });

  home.write(path, await docx("Orchard committee"));
  await window.click("Convert again");
  await window.heading("Orchard committee").waitFor();
  await window.click("Back to all readable copies");

  await page.getByRole("searchbox").fill("");
  await window.click("Remove the copy of Invoice.pdf");
  await expect.poll(() => names(window)).not.toContain("Invoice.pdf");
  await window.click("Remove all…");
  await window.click("Remove all");
  await window.heading("No readable copies yet").waitFor();
});

test("a dropped file is converted, a long one comes in stretches, and a damaged one is explained", async () => {
  const window = await AppWindow.open();
  const { home, page } = window;
  await window.go("Readable copies");

  await window.drop(home.write("Broken.pdf", "%PDF-1.7 and no more"));
  await window.shows(/0 of 1 file converted[^]*Broken\.pdf[^]*damaged/, added(window));
  await window.heading("No readable copies yet").waitFor();

  const lines = Array.from({ length: 2000 }, (_, n) => `Guest ${n},${"a long remark ".repeat(12)}`);
  await window.drop(home.write("Guests.csv", ["Name,Remark", ...lines].join("\n")));
  const tableRows = page.locator("article tbody tr");
  await tableRows.first().waitFor();
  await window.shows("No assistant has read this copy.");
  const before = await tableRows.count();
  expect(before).toBeLessThan(2000);
  await window.click("Show more");
  await expect.poll(() => tableRows.count()).toBeGreaterThan(before);
  await window.shows(`Guest ${before}\t`, tableRows.nth(before));
});

test.runIf(CAN_HAVE_KEYRING)(
  "a locked PDF takes its password in the window, and refuses a wrong one",
  async () => {
    const window = await AppWindow.open("read_write", await homeWithKeyring());
    const path = window.home.write("Documents/Payslip.pdf", lockedPdf());
    const claude = await window.assistant();
    expect(await claude.attempt("read_file", { path })).toMatchObject({ failed: true });
    await window.go("Readable copies");
    await window.click("Enter the password…");

    await window.page.getByLabel("Password", { exact: true }).fill("wrong");
    await window.page.keyboard.press("Enter");
    await window.shows(/password/i, window.dialog.getByRole("alert"));
    expect(await window.dialog.innerText()).not.toMatch(/the person|the user/i);
    await window.inspect("cache-password");

    await window.page.getByLabel("Password", { exact: true }).fill("lantern");
    await window.click("Unlock");
    await window.button("Enter the password…").waitFor({ state: "detached" });
    await window.click(/^Payslip\.pdf/);
    await window.shows("Net pay", window.page.getByRole("article"));
    await window.sidecar.ask("clear_cache");
    expect(await claude.call("read_file", { path })).toContain("Net pay");
  },
);

test("each document has one row, under the name it has now", async () => {
  const { window, home, claude } = await openCopies();
  const sorted = async () => (await names(window)).sort();
  const minutes = await docx("Garden club");
  for (const name of ["Minutes.docx", "Twin.docx", "Draft.docx"]) {
    await claude.call("read_file", { path: home.write(`Documents/${name}`, minutes) });
  }
  await claude.call("read_file", { path: home.write("Documents/Draft.docx", await docx("Orchard club")) });
  await expect.poll(sorted).toEqual(["Draft.docx", "Minutes.docx", "Twin.docx"]);

  const path = home.path("Documents/Renamed.docx");
  renameSync(home.path("Documents/Twin.docx"), path);
  await claude.call("read_file", { path });
  await expect.poll(sorted).toEqual(["Draft.docx", "Minutes.docx", "Renamed.docx"]);

  await window.click("Remove the copy of Minutes.docx");
  await expect.poll(sorted).toEqual(["Draft.docx", "Renamed.docx"]);
  await window.click(/^Renamed\.docx/);
  await window.heading("Garden club").waitFor();
  await window.click("Open the original");
  await expect.poll(() => window.commands).toContainEqual({ command: "open_original", path });
});

test("a workbook of 50,000 rows is drawn a little at a time, and shows where the reply ended", async () => {
  const { window, home, page, claude } = await openCopies();
  const orders = Array.from({ length: 50_000 }, (_, n) => [`Café №${n + 1}.`, n]);
  const workbook = writeExcelFile([
    { sheet: "Orders", data: orders },
    { sheet: "Totals", data: [["Grand total", 42]] },
  ]);
  const path = home.write("Documents/Orders.xlsx", await workbook.toBuffer());
  const tableRows = page.locator("article tbody tr");
  const goTo = (label: string) => page.getByLabel("Go to").selectOption({ label });
  await window.drop(path);
  await window.shows("No assistant has read this copy.");
  expect(await tableRows.count()).toBeLessThanOrEqual(300);

  const reply = await claude.call("read_file", { path });
  const lastSent = Number([...reply.matchAll(/№(\d+)\./g)].at(-1)?.[1]);
  await window.shows(/About \d% of this text has been sent/);
  await window.inspect("preview-workbook");

  await goTo("Where a reply ended");
  await window.shows("A reply to an assistant ended here.", page.getByRole("note"));
  await window.shows(`№${lastSent + 1}.`, tableRows.first());
  await page.setViewportSize({ width: 720, height: 520 });
  await window.inspect("preview-reply-ended-small");

  await goTo("Totals");
  await window.shows("Grand total", tableRows.first());
  await window.shows("The text below was not sent.", page.getByRole("note"));
});

test("a reply that ended inside a table is marked on that very row", async () => {
  const { window, home, page, claude } = await openCopies();
  const lines = Array.from({ length: 200 }, (_, n) => `Zoë №${n + 1}.,${"é".repeat(200)}`);
  const data = lines.map((line) => line.split(","));
  const path = home.write("Documents/Guests.xlsx", await writeExcelFile(data).toBuffer());
  const reply = await claude.call("read_file", { path });
  const lastSent = Number([...reply.matchAll(/№(\d+)\./g)].at(-1)?.[1]);
  expect(lastSent).toBeLessThan(200);

  await window.click(/^Guests\.xlsx/);
  await window.click("Show more");
  const around = new RegExp(
    `№${lastSent}\\.\\té+\\s+A reply .* ended here.*\\s+\\d+\\tZoë №${lastSent + 1}\\.`,
  );
  await window.shows(around, page.getByRole("article"));
});

test("a scan that went as a picture is owned up to, and so are pages sent on their own", async () => {
  const { window, home, page, claude } = await openCopies();
  const scan = await PDFDocument.create();
  scan.addPage().drawImage(await scan.embedPng(await page.screenshot()), { width: 595, height: 842 });
  await claude.call("read_file", { path: home.write("Documents/Scan.pdf", await scan.save()) });
  await window.click(/^Scan\.pdf/);
  await window.shows("Page 1 went to an assistant as a picture");
  expect(await page.getByRole("main").innerText()).not.toMatch(/ask for it/i);
  await window.inspect("preview-scan");

  const path = home.write("Documents/Lease.pdf", await pdf("The rent.", "The deposit.", "The keys."));
  await claude.call("read_file", { path, pages: "2" });
  await window.drop(path);
  await window.shows(/Sent to an assistant separately: pages? 2/);
  await page.getByLabel("Go to").selectOption({ label: "Page 3" });
  await window.shows(/^Page 3\s+The keys\.$/, page.getByRole("article"));
});

test.runIf(CAN_HAVE_KEYRING)("several dropped files each say what became of them", async () => {
  const { window, home, page } = await openCopies(
    await AppWindow.open("read_write", await homeWithKeyring()),
  );
  // Passwords are kept by contents, so these must differ.
  const locked = (name: string) => home.write(name, Buffer.concat([lockedPdf(), Buffer.from(`%${name}\n`)]));
  await window.drop(
    locked("March.pdf"),
    home.write("Broken.pdf", "%PDF-1.7 and no more"),
    locked("April.pdf"),
    locked("May.pdf"),
    home.write("Minutes.docx", await docx("Garden club")),
  );
  const password = page.getByLabel("Password", { exact: true });
  for (const name of ["March.pdf", "April.pdf"]) {
    await window.heading(`Unlock ${name}`).waitFor();
    expect(await password.inputValue()).toBe("");
    await password.fill("lantern");
    await window.click("Unlock");
  }
  await window.heading("Unlock May.pdf").waitFor();
  await window.click("Cancel");

  await window.shows("3 of 5 files converted", added(window));
  expect(await added(window).getByRole("listitem").allInnerTexts()).toEqual(
    [
      /March\.pdf\s+Converted/,
      /Broken\.pdf[^]*damaged/,
      /April\.pdf\s+Converted/,
      /May\.pdf\s+Locked/,
      /Minutes\.docx\s+Converted/,
    ].map((said): unknown => expect.stringMatching(said)),
  );
  await window.inspect("cache-dropped");
  await page.setViewportSize({ width: 720, height: 520 });
  await window.inspect("cache-dropped-small");
  await window.click("Dismiss this list");
  await added(window).waitFor({ state: "detached" });
});

test("the notice about a locked file stays dismissed until an assistant tries it again", async () => {
  const { window, home, claude } = await openCopies();
  const path = home.write("Documents/Payslip.pdf", lockedPdf());
  const dismiss = window.button("Dismiss the notice about Payslip.pdf");
  await claude.attempt("read_file", { path });
  await dismiss.click();
  await dismiss.waitFor({ state: "detached" });
  expect(await window.sidecar.ask("locked_documents")).toEqual([]);

  await claude.attempt("read_file", { path });
  await dismiss.waitFor();
  await window.inspect("cache-locked");
});
