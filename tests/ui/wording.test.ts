// What is written for the model must never reach the person.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { docx, pdf, xlsx } from "../support/documents.ts";
import { Assistant, stdioServer } from "../support/mcp.ts";
import { rows } from "./timeline.ts";
import { AppWindow } from "./window.ts";

/** Names of tools, arguments and choices that anyone might also say. They may not be quoted as names. */
const EVERYDAY = `after any archive before cell column content copy create cut dates delete destination edits
  error file find folder format formula formulas history kind length limit line list move name options
  paragraph pages path pattern put question range read replace row search sheet size sizes source test
  text type undo value write`.split(/\s+/);

const FOR_THE_MODEL =
  /os error|ERR_|\bentry \d|\bIDs?\b|\bthe (person|user)\b|\btools?\b|JSON|\barguments?\b|\bfields?\b|\b(true|false|null)\b|ask for it|ISO 8601|\bglob|regex|`/i;

/** Every argument's name and every choice of value, however deep in a schema. */
function namesIn(schema: unknown): string[] {
  if (typeof schema !== "object" || schema === null) return [];
  const { properties = {}, enum: choices = [] } = schema as { properties?: object; enum?: string[] };
  return [...Object.keys(properties), ...choices, ...Object.values(schema).flatMap(namesIn)];
}

const edit = (oldText: string) => [{ oldText, newText: "Elm" }];
const batch = (operation: string, entry: object) => ({ operation, entries: [entry] });

const FAILING: [tool: string, args: Record<string, unknown>][] = [
  ["read_file", {}],
  ["read_file", { path: "notes.txt", startLine: "soon" }],
  ["read_file", { path: "notes.txt", colour: "red" }],
  ["read_file", { path: "notes.txt", head: 1, tail: 1 }],
  ["read_file", { path: "missing.txt" }],
  ["read_file", { path: "Trips" }],
  ["read_file", { path: "~/pay.txt" }],
  ["read_file", { path: ".env" }],
  ["read_file", { path: "notes.txt/inside" }],
  ["read_file", { path: "Broken.pdf" }],
  ["read_file", { path: "Payslip.pdf" }],
  ["read_file", { path: "Lease.pdf", pages: "40" }],
  ["read_file", { path: "Lease.pdf", pages: "x" }],
  ["read_file", { path: "Costs.xlsx", sheet: "Winter" }],
  ["read_file", { path: "Costs.xlsx", range: "??" }],
  ["read_file", { path: "Offer.docx", asImage: true }],
  ["read_text_file", { path: "blob.bin" }],
  ["read", { sources: ["Costs.xlsx"], summarize: { column: "Weight" } }],
  ["read", { sources: ["notes.txt"], operation: "diff" }],
  ["read", { sources: ["notes.txt"], format: "checksum", checksum_algorithm: "crc" }],
  ["read_multiple_files", { paths: ["notes.txt", "missing.txt"] }],
  ["list_directory", { path: "notes.txt" }],
  ["find", { path: ".", content_pattern: "(", content_is_regex: true }],
  ["find", { path: ".", name_pattern: "[*" }],
  ["find", { path: ".", modified_after: "whenever" }],
  ["search_documents", { query: "" }],
  ["edit_file", { path: "notes.txt", edits: edit("Birch") }],
  ["edit_file", { path: "notes.txt", edits: edit("Oak") }],
  ["edit_file", { path: "notes.txt", edits: [] }],
  ["edit_file", { path: "Offer.docx", edits: edit("Oak") }],
  ["edit_document", { path: "Offer.docx", edits: edit("Birch") }],
  ["edit_document", { path: "Offer.docx", edits: edit("Oak") }],
  ["edit_document", { path: "Costs.xlsx", edits: [{ cell: "nowhere", value: 1 }] }],
  ["edit_document", { path: "Costs.xlsx", edits: [{ after: "Seeds" }] }],
  ["edit_document", { path: "notes.txt", edits: edit("Oak") }],
  ["write_file", { path: "Offer.docx", content: "New" }],
  ["write_file", { path: "Trips", content: "New" }],
  ["write_file", { path: ".git/config", content: "New" }],
  ["write_file", { path: `${"W".repeat(300)}.txt`, content: "New" }],
  ["write", { operation: "shred" }],
  ["write", { operation: "put" }],
  ["write", batch("put", { path: "new.txt" })],
  ["write", batch("put", { path: "notes.txt", content: "New", write_mode: "error_if_exists" })],
  ["write", batch("put", { path: "new.bin", content: "%%", input_encoding: "base64" })],
  ["write", batch("put", { path: "new.md", markdown_of: "missing.pdf" })],
  ["write", batch("delete", { path: "Trips" })],
  ["write", batch("move", { source_path: "notes.txt" })],
  ["write", batch("move", { source_path: "notes.txt", destination_path: "blob.bin" })],
  ["write", batch("move", { source_path: "Trips", destination_path: "Trips/Inner" })],
  ["move_file", { source: "notes.txt", destination: "blob.bin" }],
  ["archive", { operation: "extract", archive_path: "notes.txt", destination_path: "Out" }],
  [
    "copy_paste",
    {
      source: { file: "notes.txt", start_pattern: "Birch", line_count: 1 },
      target: { file: "Trips/Rome.txt", marker: "Rome", position: "after" },
    },
  ],
  ["undo", { id: 5146 }],
  ["undo", { since: "whenever" }],
];

test("no argument's name and no advice for the model reaches the window, whatever went wrong", async () => {
  const window = await AppWindow.open();
  const { home, sidecar } = window;
  const files = {
    "notes.txt": "Oak Street\nOak Lane\n",
    "Trips/Rome.txt": "Rome\n",
    ".env": "KEY=1",
    "blob.bin": new Uint8Array([0, 1, 2, 0, 255]),
    "Broken.pdf": "%PDF-1.7 and no more",
    "Payslip.pdf": readFileSync(join(import.meta.dirname, "locked.pdf")),
    "Lease.pdf": await pdf("The rent is monthly."),
    "Offer.docx": await docx("Offer", "Oak Street", "Oak Lane"),
    "Costs.xlsx": await xlsx("Spring", [["Item"], ["Seeds"]]),
  };
  for (const [name, contents] of Object.entries(files)) home.write(`Documents/${name}`, contents);
  home.write("pay.txt", "secret");

  const server = stdioServer(home, "--client", "claude-desktop", "--tools", "all");
  const claude = await Assistant.connect("legacy", server);
  const names = new Set((await claude.tools()).flatMap((tool) => [tool.name, ...namesIn(tool.inputSchema)]));
  expect([...names]).toEqual(expect.arrayContaining(["oldText", "recursive", "keep_both", "read_file"]));
  const quoted = `[“"'](${[...names].join("|")})[”"']`;
  const unusual = `(?<![.\\w])(${[...names].filter((name) => !EVERYDAY.includes(name)).join("|")})\\b`;
  const aName = new RegExp(`${quoted}|${unusual}`);

  for (const [tool, args] of FAILING) await claude.attempt(tool, args);
  await sidecar.ask("set_access", { path: home.path("Documents"), access: "read_only" });
  await claude.attempt("write_file", { path: "new.txt", content: "New" });
  await sidecar.ask("set_paused", { paused: true });
  await claude.attempt("read_file", { path: "notes.txt" });
  await window.choose("Problems");
  await expect.poll(() => rows(window).count()).toBe(FAILING.length + 2);

  const said: string[] = [];
  for (const row of await rows(window).all()) {
    await row.getByRole("button", { expanded: false }).click({ position: { x: 4, y: 4 } });
    await row.getByRole("status", { name: "Loading" }).waitFor({ state: "detached" });
    said.push(await row.innerText());
  }
  expect(said.filter((text) => aName.test(text) || FOR_THE_MODEL.test(text))).toEqual([]);
});
