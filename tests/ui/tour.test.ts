// Every page as it looks after a few days' use. Its screenshots are also the guide's pictures.

import { test } from "vitest";
import { docx, pdf, xlsx } from "../support/documents.ts";
import { installClaude, rewriteHistory } from "./fixtures.ts";
import { AppWindow } from "./window.ts";

const LIST =
  "# Packing list\n\n- Passports\n- Train tickets\n- Rain jackets\n- Phone chargers\n- Guidebook\n";
const BUDGET = [
  ["Item", "Supplier", "Planned", "Spent"],
  ["Cabinets", "Oak & Ash Joinery", 4200, 4380],
  ["Worktop", "Stonecraft", 1650, 1590],
  ["Oven and hob", "Homewares", 1100, 1049],
  ["Tiles", "Stonecraft", 480, 512],
  ["Lighting", "Bright Ideas", 320, 286],
  ["Plumbing", "Riverside Plumbing", 750, 750],
  ["Paint", "Homewares", 140, 122],
];
const CLAUSE = "The tenant keeps the garden in good order and reports any damage within seven days. ";
const AGREEMENT = Array<string>(14)
  .fill(CLAUSE.repeat(24))
  .with(3, "A deposit of 1,800 euros is held by the landlord and returned within 30 days of moving out.")
  .with(10, "The landlord may keep part of the deposit for repairs, but not for ordinary wear and tear.");
const LETTER = "Dear landlord,\n\nWe handed back the keys on 2 May. When may we expect our deposit?\n";

async function livedIn() {
  const window = await AppWindow.open();
  const { home, sidecar } = window;
  home.folder("Desktop");
  await sidecar.ask("share_folder", { path: home.folder("Downloads"), access: "ask", confirmed: false });
  await sidecar.ask("share_folder", {
    path: home.folder("Pictures/Family"),
    access: "read_only",
    confirmed: false,
  });
  installClaude(home);
  home.folder(".cursor");
  home.folder(".claude");
  for (const id of ["claude-desktop", "cursor"]) await sidecar.ask("connect", { id, hooks: null });

  const claude = await window.assistant();
  const inDocuments = (name: string) => home.path(`Documents/${name}`);
  const documents = {
    "Tenancy agreement.pdf": await pdf(...AGREEMENT),
    "Garden club minutes.docx": await docx("Garden club", "We agreed to plant the pear tree in April."),
    "Boiler invoice.pdf": await pdf("The total of 1,250 euros is due on 3 March."),
    "Kitchen budget.xlsx": await xlsx("Kitchen", BUDGET),
  };
  for (const [name, bytes] of Object.entries(documents)) {
    await claude.call("read_file", { path: home.write(inDocuments(name), bytes) });
  }
  await claude.call("write_file", {
    path: inDocuments("Letter to the landlord.md"),
    content: LETTER,
  });
  await claude.call("read_file", { path: inDocuments("Tenancy agreement.pdf") });
  await claude.attempt("read_file", { path: home.write("Desktop/Payslip.pdf", "") });

  const entries = ["March", "April", "May"].map((month) => ({
    source_path: home.write(inDocuments(`Receipt ${month}.txt`), month),
    destination_path: inDocuments(`Receipts/${month}.txt`),
  }));
  await claude.call("write", { operation: "move", entries });
  await claude.call("list_directory", { path: home.path("Documents") });
  for (const name of ["Boiler invoice.pdf", "Tenancy agreement.pdf", "Kitchen budget.xlsx"]) {
    await claude.call("read_file", { path: inDocuments(name) });
  }
  await claude.call("edit_file", {
    path: home.write(inDocuments("Packing list.md"), LIST),
    edits: [{ oldText: "- Rain jackets", newText: "- Sun hats\n- Swimming things" }],
  });

  // The first six calls happened yesterday, and all are spread over the morning.
  const morning = new Date().setHours(9, 0, 0, 0);
  await rewriteHistory(home, `UPDATE activity SET time = ${morning} + id * 437000 - (id <= 6) * 86400000`);
  await window.refocus();
  await window.heading("Yesterday").waitFor();
  return { window, claude };
}

test("every page is accessible in both themes, at the usual size and the smallest", async () => {
  const { window, claude } = await livedIn();
  const { home, page } = window;

  for (const [suffix, width, height] of [["", 980, 680] as const, ["-small", 720, 520] as const]) {
    await page.setViewportSize({ width, height });
    await window.go("Activity");
    await window.heading("Yesterday").waitFor();
    await window.inspect(`activity${suffix}`);
    await window.click(/^Claude .*Packing list/);
    await window.click(/^Claude moved/);
    await window.button("Before and after: Packing list.md").waitFor();
    await window.inspect(`activity-open${suffix}`);
    await window.click("Before and after: Packing list.md");
    await window.shows("Sun hats");
    await window.inspect(`compare${suffix}`);
    await window.click("Close");

    await window.go("Search");
    await page.getByRole("searchbox").fill("landlord deposit");
    await window.shows("wear and tear");
    await window.shows("handed back");
    await window.inspect(`search${suffix}`);
    await window.go("Folders");
    await window.shows("Browser profiles");
    await window.inspect(`folders${suffix}`);
    await window.go("Assistants");
    await window.inspect(`assistants${suffix}`);
    await window.go("Readable copies");
    await window.shows("Kitchen budget.xlsx");
    await window.inspect(`cache${suffix}`);
    await window.click(/^Kitchen budget/);
    await window.shows("Worktop");
    await window.inspect(`preview${suffix}`);
    await window.go("Settings");
    await window.shows("held in");
    await window.inspect(`settings${suffix}`);
  }

  await page.setViewportSize({ width: 980, height: 680 });
  await window.go("Activity");
  const reply = claude.attempt("edit_file", {
    path: home.write("Downloads/Shopping.txt", "Bread\nMilk\nApples\nCoffee\n"),
    edits: [{ oldText: "Milk", newText: "Oat milk\nEggs" }],
  });
  await window.shows("Oat milk", window.dialog);
  await window.button("Deny").click({ trial: true });
  await window.inspect("approval");
  await window.click("Deny");
  await reply;
}, 900_000);
