// Anything that ran, loaded or broke the content security policy would also fail these when the window closes.

import { expect, test } from "vitest";
import { docx } from "../support/documents.ts";
import { origin } from "./browser.ts";
import { AppWindow } from "./window.ts";

const MARKUP = "<img src=x onerror=console.error(1)>";
const ACTIVE = "main :is(img, a, script, iframe, style, form), dialog :is(img, a, script)";

// Windows allows no angle bracket in a name.
test.skipIf(process.platform === "win32")(
  "odd file names stay text, whole and inside the window",
  async () => {
    const window = await AppWindow.open();
    const { home, page } = window;
    await page.setViewportSize({ width: 720, height: 520 });
    const claude = await window.assistant();
    for (const name of [
      `${MARKUP}.txt`,
      "holiday\u202egnp.exe",
      `${"W".repeat(200)}.txt`,
      "תקציב 予算.txt",
    ]) {
      await claude.call("write_file", { path: home.path(`Documents/${name}`), content: MARKUP });
    }
    await window.shows("תקציב 予算.txt");
    await window.shows(`${MARKUP}.txt`);
    await window.shows(/holiday.*gnp\.exe/);
    expect(await page.locator("body").innerText()).not.toContain("\u202e");

    await window.click(/^Claude .*WWW/);
    await window.click(/^Claude .*<img/);
    await window.inspect("odd-names");
    await window.click(/^Before and after: <img/);
    await window.shows(MARKUP, window.dialog.getByRole("insertion"));
    expect(await page.locator(ACTIVE).count()).toBe(0);
    await window.click("Close");

    await window.go("Folders");
    await window.drop(home.folder(MARKUP));
    await window.shows(`~/${MARKUP}`);
    expect(await page.locator("main img").count()).toBe(0);
  },
);

test("a document's markup, links and pictures stay text in its preview", async () => {
  const window = await AppWindow.open();
  const { home, page } = window;
  const article = page.getByRole("article");
  await window.go("Readable copies");
  await window.drop(home.write("Letter.docx", await docx("Fish & chips", MARKUP, "2 * 3 * 4 < 25")));
  for (const text of ["Fish & chips", MARKUP, "2 * 3 * 4 < 25"]) await window.shows(text, article);
  expect(await page.locator(ACTIVE).count()).toBe(0);

  // The converters escape what they can; the preview must not depend on that.
  const markdown = [
    "<script>console.error(1)</script>",
    `Inline ${MARKUP} and **bold** &amp; \`a &amp; b\``,
    `![chart](${origin}/chart.png) [site](javascript:console.error(1))`,
    "| A | B |\n|---|--:|\n| one<br>two | 3 |",
    "3. third\n4. fourth\n   - [x] done",
  ].join("\n\n");
  window.overrides.cache_text = () => ({ result: { markdown, next: null } });
  await window.refocus();
  for (const text of [
    "<script>console.error(1)</script>",
    `Inline ${MARKUP} and bold & a &amp; b`,
    "[Picture: chart]",
    "(javascript:console.error(1))",
    "one\ntwo",
    "[x] done",
  ]) {
    await window.shows(text, article);
  }
  expect(await article.locator("ol").getAttribute("start")).toBe("3");
  expect(await page.locator(ACTIVE).count()).toBe(0);
  await window.inspect("odd-document");

  window.overrides.cache_text = () => ({ result: { markdown: `${">".repeat(20_000)} deep`, next: null } });
  await window.refocus();
  await window.shows("> deep", article);
});
