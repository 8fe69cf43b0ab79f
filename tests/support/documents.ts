// Small real documents, written by libraries that share no code with the readers under test.

import { Document, HeadingLevel, Packer, Paragraph } from "docx";
import { PDFDocument, StandardFonts } from "pdf-lib";
import writeExcelFile from "write-excel-file/node";

/** A PDF with one string for each page. */
export async function pdf(...pages: string[]): Promise<Uint8Array> {
  const document = await PDFDocument.create();
  const font = await document.embedFont(StandardFonts.Helvetica);
  for (const text of pages) {
    document.addPage().drawText(text, { x: 72, y: 700, font, size: 12, lineHeight: 16, maxWidth: 450 });
  }
  return document.save();
}

export function docx(heading: string, ...paragraphs: string[]): Promise<Uint8Array> {
  const children = [
    new Paragraph({ text: heading, heading: HeadingLevel.HEADING_1 }),
    ...paragraphs.map((text) => new Paragraph(text)),
  ];
  return Packer.toBuffer(new Document({ sections: [{ children }] }));
}

export function xlsx(sheet: string, rows: (string | number)[][]): Promise<Uint8Array> {
  return writeExcelFile(rows, { sheet }).toBuffer();
}

/** One document of each everyday kind, and something that its Markdown must hold. */
export const samples = [
  {
    name: "Invoice.pdf",
    bytes: () => pdf("The total of 1,250 euros is due on 3 March."),
    markdown: /The total of 1,250 euros is due on 3 March\./,
  },
  {
    name: "Minutes.docx",
    bytes: () => docx("Garden committee", "We agreed to plant the pear tree in April."),
    markdown: /^#+ Garden committee\n+We agreed to plant the pear tree in April\./m,
  },
  {
    name: "Budget.xlsx",
    bytes: () =>
      xlsx("Spring", [
        ["Item", "Cost"],
        ["Seeds", 42.5],
      ]),
    markdown: /\| *Seeds *\| *42\.5 *\|/,
  },
];
