//! Has `rdocx` set a Word file as a PDF, and checks what became of its text.

use std::collections::{BTreeSet, HashSet};

use oxml_layout::{LayoutResult, PageFrame, PositionedElement};
use porchlight_convert::{Error, Format, Package, elements, shorten, survive};
use rdocx::Document;

use crate::mending::mended;
use crate::source::Source;
use crate::{Result, unsupported};

/// A word counts as set if its first so many letters are.
const TELLING_LETTERS: usize = 5;
const MAX_NAMED: usize = 8;

/// With notes on what is not in it.
pub fn word_as_pdf(bytes: &[u8]) -> Result<(Source, Vec<String>)> {
    let mut package = Package::open(bytes, Format::Docx)?;
    let prepared = porchlight_office::for_setting(bytes).unwrap_or_default();
    let set = || {
        let document = Document::from_bytes(prepared.as_deref().unwrap_or(bytes))?;
        rdocx::Result::Ok((document.layout()?, document.to_pdf()?))
    };
    let (layout, pdf) = survive(set).and_then(|outcome| outcome.ok()).ok_or_else(not_set)?;
    let mut notes = Vec::from_iter(missing_glyphs(&layout.layout));
    notes.extend(compare(&mut package, &layout.layout));
    Ok((mended(&pdf, &layout.layout)?, notes))
}

pub fn not_set() -> Error {
    unsupported(
        "Its pages could not be set. Ask the person to save it as PDF from Word, or convert it to Markdown first, which keeps only the text.",
    )
}

/// A stretch of text on one line.
pub struct Run {
    pub text: String,
    /// From the page's top left, in points.
    pub baseline: f64,
    pub end: f64,
    pub glyphs: Vec<u16>,
}

pub fn runs(page: &PageFrame) -> Vec<Run> {
    let mut runs = Vec::new();
    oxml_layout::walk(&page.elements, &mut |element, transform| {
        let (text, origin, advances, glyphs) = match element {
            PositionedElement::Text(run) => (&run.text, run.origin, &run.advances, &run.glyph_ids),
            PositionedElement::MultilingualText(run) => {
                (&run.logical_text, run.origin, &run.x_advances, &run.glyph_ids)
            }
            _ => return,
        };
        let origin = transform.apply(origin);
        runs.push(Run {
            text: text.clone(),
            baseline: origin.y,
            end: origin.x + advances.iter().sum::<f64>(),
            glyphs: glyphs.clone(),
        });
    });
    runs
}

/// Names the characters that no font of this computer has.
pub fn missing_glyphs(layout: &LayoutResult) -> Option<String> {
    let mut missing = BTreeSet::new();
    for run in layout.pages.iter().flat_map(|page| runs(page)).filter(|run| run.glyphs.contains(&0)) {
        let is_one_each = run.glyphs.len() == run.text.chars().count();
        let lacking =
            run.text.chars().enumerate().filter(|(index, letter)| {
                if is_one_each { run.glyphs[*index] == 0 } else { !letter.is_ascii() }
            });
        missing.extend(
            lacking
                .map(|(_, letter)| letter)
                .filter(|letter| !letter.is_whitespace() && !letter.is_control()),
        );
    }
    (!missing.is_empty()).then(|| {
        format!(
            "This computer has no font for “{}”, so the PDF shows boxes there.",
            shorten(&String::from_iter(missing), 20)
        )
    })
}

fn letters(text: &str) -> Vec<char> {
    text.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect()
}

fn compare(package: &mut Package, layout: &LayoutResult) -> Vec<String> {
    let set: Vec<char> =
        layout.pages.iter().flat_map(|page| runs(page)).flat_map(|run| letters(&run.text)).collect();
    let set: HashSet<&[char]> = set.windows(TELLING_LETTERS).collect();
    let main = package.main_part();
    let found = package.xml(&main, |root| {
        let has = |name| elements(root, name).next().is_some();
        let is_shown = |text: &roxmltree::Node| {
            let is_hidden = text.parent().is_some_and(|run| elements(run, "vanish").next().is_some());
            !is_hidden
                && !text
                    .ancestors()
                    .any(|outer| matches!(outer.tag_name().name(), "Fallback" | "moveFrom" | "oMath"))
        };
        let words = elements(root, "t")
            .filter(is_shown)
            .flat_map(|text| text.text().unwrap_or_default().split(|c: char| !c.is_alphanumeric()));
        // The runs of other scripts are not kept in reading order.
        let is_lost = |word: &&str| {
            word.is_ascii() && letters(word).get(..TELLING_LETTERS).is_some_and(|start| !set.contains(start))
        };
        let lost: Vec<&str> = words.filter(is_lost).take(MAX_NAMED).collect();
        let notes = [
            (!lost.is_empty()).then(|| {
                format!("Some of its text could not be set and is missing, such as “{}”.", lost.join(" "))
            }),
            (has("ins") || has("del")).then(|| "Its tracked changes are shown as accepted.".to_owned()),
            elements(root, "textbox").any(|old| old.ancestors().all(|outer| outer.tag_name().name() != "Fallback")).then(|| "It has a text box of Word's older kind, which is missing. Ask the person to save it as PDF from Word.".to_owned()),
            has("commentReference").then(|| "Its comments are left out.".to_owned()),
            (has("altChunk") || has("object") || has("relIds"))
                .then(|| "Its embedded files, objects or diagrams may be missing.".to_owned()),
        ];
        notes.into_iter().flatten().collect::<Vec<_>>()
    });
    let mut notes = found.unwrap_or_default();
    let mut reports: Vec<String> =
        layout.diagnostics.iter().map(|diagnostic| shorten(&diagnostic.message, 120)).collect();
    reports.dedup();
    if !reports.is_empty() {
        notes.push(format!(
            "Look at the result, since not all of it could be set as in Word: {}.",
            reports[..reports.len().min(3)].join("; ")
        ));
    }
    notes
}
