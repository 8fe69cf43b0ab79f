import { PDFDocument } from "pdf-lib";
import { expect, test } from "vitest";
import { Home } from "../support/home.ts";
import { AppWindow } from "./window.ts";

const models = process.env.SCAN_MODELS;

async function drawingWithoutText() {
  const document = await PDFDocument.create();
  document.addPage().drawCircle({ x: 300, y: 400, size: 200 });
  return Buffer.from(await document.save());
}

test.skipIf(!models)("reading scans is offered where they are missed, and turned on and off", async () => {
  const home = new Home();
  home.write("Documents/Lease.pdf", await drawingWithoutText());
  const window = await AppWindow.open("read_write", home);
  await window.go("Search");
  await window.shows(/1 scan cannot be searched\. Reading scans downloads 31(\.2)? MB once/);
  await window.inspect("scans-offer");

  await window.go("Settings");
  const reading = window.page.getByRole("switch", { name: "Read scans and photographed papers" });
  window.answers.pick_folders = [home.path("Documents")];
  await window.click("I have the files in a folder…");
  await window.shows(/Choose the folder that holds the PP-OCRv6 small models/);
  await window.inspect("scans-setting");
  window.answers.pick_folders = [models];
  await window.click("I have the files in a folder…");
  await expect.poll(() => reading.isChecked(), { timeout: 30_000 }).toBe(true);

  await reading.click();
  await window.click("Stop reading scans");
  await expect.poll(() => reading.isChecked()).toBe(false);
});
