import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { docx, samples } from "../support/documents.ts";
import { CAN_HAVE_KEYRING, homeWithKeyring } from "../support/keyring.ts";
import { AppWindow } from "./window.ts";

const names = (window: AppWindow) =>
  window.page.getByRole("list", { name: "Readable copies" }).locator("strong").allInnerTexts();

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
  await window.shows(/\w/, page.getByRole("region", { name: "Messages" }));
  await window.heading("No readable copies yet").waitFor();

  const lines = Array.from({ length: 2000 }, (_, n) => `Guest ${n},${"a long remark ".repeat(12)}`);
  await window.drop(home.write("Guests.csv", ["Name,Remark", ...lines].join("\n")));
  const tableRows = page.locator("article tbody tr");
  await tableRows.first().waitFor();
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
    const path = window.home.write(
      "Documents/Payslip.pdf",
      readFileSync(join(import.meta.dirname, "locked.pdf")),
    );
    const claude = await window.assistant();
    expect(await claude.attempt("read_file", { path })).toMatchObject({ failed: true });
    await window.go("Readable copies");
    await window.click("Enter password…");

    await window.page.getByLabel("Password", { exact: true }).fill("wrong");
    await window.page.keyboard.press("Enter");
    await window.shows(/password/i, window.dialog.getByRole("alert"));
    await window.inspect("cache-password");

    await window.page.getByLabel("Password", { exact: true }).fill("lantern");
    await window.click("Unlock");
    await window.shows("Net pay", window.page.getByRole("article"));
    await window.sidecar.ask("clear_cache");
    expect(await claude.call("read_file", { path })).toContain("Net pay");
  },
);
