//! Many edits in one call come to the same as one call for each.

use porchlight_office::{Cell, Edit, Error, edit};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use regex::Regex;
use rust_xlsxwriter::{Table, Workbook};

use crate::files::*;

const WORDS: [&str; 12] =
    ["ash", "birch", "cedar", "elm", "fir", "it’s", "larch", "oak", "pine", "rowan", "teak", "yew"];

fn phrase() -> impl Strategy<Value = String> {
    prop::collection::vec(select(&WORDS[..]), 1..3).prop_map(|words| words.join(" "))
}

/// Its straight quote matches only loosely.
fn sought() -> impl Strategy<Value = String> {
    phrase().prop_map(|text| text.replace('’', "'"))
}

fn replacement() -> impl Strategy<Value = Edit> {
    let new = prop_oneof![4 => phrase(), 1 => Just(String::new())];
    (sought(), new, any::<bool>()).prop_map(|(old, new, all)| Edit::Replace { old, new, all })
}

fn word_edit() -> impl Strategy<Value = Edit> {
    let lines = (select(&["", "# "][..]), phrase()).prop_map(|(mark, text)| format!("{mark}{text}"));
    prop_oneof![
        replacement(),
        (prop::option::weighted(0.8, sought()), lines)
            .prop_map(|(after, text)| Edit::InsertParagraph { after, text }),
        (sought(), phrase()).prop_map(|(after, text)| Edit::InsertRow { after, cells: vec![text] }),
    ]
}

fn document() -> impl Strategy<Value = Vec<u8>> {
    let block = (0..12, phrase(), phrase()).prop_map(|(kind, one, other)| {
        let (first, second) = (paragraph(&one), paragraph(&other));
        let field = |step| format!(r#"<w:r><w:fldChar w:fldCharType="{step}"/></w:r>"#);
        let row = |cell: &str| format!("<w:tr><w:tc>{cell}</w:tc><w:tc><w:p/></w:tc></w:tr>");
        match kind {
            0 => format!(r#"<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr>{}</w:p>"#, run("", &one)),
            1 => format!("<w:tbl>{}{}\n{}</w:tbl>", row(&first), row("<w:p/>"), row(&second)),
            2 => format!("<w:sdt><w:sdtPr><w:dataBinding/></w:sdtPr><w:sdtContent>{first}{second}</w:sdtContent></w:sdt>"),
            3 => format!(r#"<w:sdt><w:sdtPr><w:lock w:val="contentLocked"/></w:sdtPr><w:sdtContent>{first}</w:sdtContent></w:sdt>"#),
            4 => format!("<w:p>{}</w:p><w:p/>{first}<w:p/><w:p>{}</w:p>", field("begin"), field("end")),
            5 => format!("<w:p><w:del><w:r><w:delText>{one}</w:delText></w:r></w:del></w:p>"),
            6 => format!("\n<!-- note -->{first}\n<w:bookmarkEnd/>"),
            7 | 8 => format!("<w:p>{}{}</w:p>", run("<w:b/>", &one), run("", &format!("\u{a0}{other}"))),
            _ => first,
        }
    });
    (prop::collection::vec(block, 0..12), phrase()).prop_map(|(blocks, header)| {
        docx_with(&blocks.concat(), &[("header", "hdr", &paragraph(&header)), ("styles", "styles", "")])
    })
}

fn deck() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(phrase(), 8).prop_map(|texts| {
        let shape = |text: &String| format!("<sp><txBody><p><r><t>{text}</t></r></p><p/></txBody></sp>");
        let slide = |texts: &[String]| {
            format!(
                "<sld><cSld><spTree>{}</spTree></cSld></sld>",
                texts.iter().map(shape).collect::<String>()
            )
        };
        let list = r#"<sldIdLst><sldId r:id="rId0"/><sldId r:id="rId1"/></sldIdLst>"#;
        let content = [
            ("ppt/deck.xml", format!(r#"<presentation xmlns:r="{LINKS}">{list}</presentation>"#)),
            ("ppt/_rels/deck.xml.rels", links(&[("slide", "a.xml"), ("slide", "b.xml")])),
            ("ppt/a.xml", slide(&texts[..4])),
            ("ppt/b.xml", slide(&texts[4..])),
        ];
        package("ppt/deck.xml", content.map(|(name, xml)| (name.to_owned(), xml)).into())
    })
}

fn workbook_edit() -> impl Strategy<Value = Edit> {
    let value = || {
        prop_oneof![4 => phrase(), 1 => Just(String::new()), 1 => Just("7".to_owned())].prop_map(Cell::Typed)
    };
    let rows = prop::collection::vec(prop::collection::vec(value(), 1..4), 1..3);
    prop_oneof![
        replacement(),
        rows.prop_map(|rows| Edit::AppendRows { sheet: None, rows }),
        ("[A-D][1-9]", value()).prop_map(|(cell, value)| Edit::SetCell { sheet: None, cell, value }),
    ]
}

fn workbook() -> impl Strategy<Value = Vec<u8>> {
    let texts = prop::collection::vec(prop::option::weighted(0.7, phrase()), 12);
    (texts, 0..3).prop_map(|(texts, kind)| {
        let mut book = Workbook::new();
        let sheet = book.add_worksheet();
        for (index, text) in (2..).zip(texts) {
            sheet.write(index / 2, (index % 2) as u16, text).unwrap();
        }
        sheet.write_formula(1, 2, "A2").unwrap().write_formula(4, 2, "A5").unwrap();
        sheet.write_array_formula(2, 3, 3, 3, "A2:A3").unwrap();
        if kind == 0 {
            sheet.add_table(0, 0, 6, 1, &Table::new()).unwrap();
        }
        let file = book.save_to_buffer().unwrap();
        let file = amended(&file, SHEET, "<f>A2</f>", r#"<f t="shared" ref="C2:C5" si="0">A2</f>"#);
        let file = amended(&file, SHEET, "<f>A5</f>", r#"<f t="shared" si="0"/>"#);
        let row_number = Regex::new(r#"<row r="[1346]""#).unwrap();
        let unnumbered = row_number.replace_all(&part(&file, SHEET), "<row").into_owned();
        if kind == 1 { with_part(&file, SHEET, unnumbered) } else { file }
    })
}

/// Every part, without the numbers and times that each call gives its tracked changes afresh.
fn content(file: &[u8]) -> Vec<(String, String)> {
    let stamp = Regex::new(r#" w:(id|date)="[^"]*""#).unwrap();
    let unstamped = |xml| stamp.replace_all(&String::from_utf8(xml).unwrap(), "").into_owned();
    parts(file).into_iter().map(|(name, xml)| (name, unstamped(xml))).collect()
}

fn check(files: impl Strategy<Value = Vec<u8>>, edits: impl Strategy<Value = Edit>, author: Option<&str>) {
    const CASES: usize = 12;
    // Results of formulas are brought up to date at the end of a call.
    let is_about_the_call = |note: &String| {
        ["Set ", "tracked", "alculated", "Changed ", "in formulas", "new entry", "document property"]
            .iter()
            .any(|word| note.contains(word))
    };
    let cases = (files, prop::collection::vec(edits, 20));
    let (mut runner, mut made, mut refusals) = (TestRunner::deterministic(), 0, 0);
    for _ in 0..CASES {
        let (file, candidates) = cases.new_tree(&mut runner).unwrap().current();
        let (mut current, mut batch, mut notes, mut refused) = (file.clone(), Vec::new(), Vec::new(), None);
        for candidate in candidates {
            let numbered = |said| format!("Edit {}: {said}", batch.len() + 1);
            match edit(&current, std::slice::from_ref(&candidate), author) {
                Ok(result) => {
                    notes.extend(
                        result.notes.into_iter().filter(|note| !is_about_the_call(note)).map(numbered),
                    );
                    current = result.bytes;
                    batch.push(candidate);
                }
                // Cells are checked when they are written, which is not at their own edit.
                Err(_) if batch.is_empty() || matches!(candidate, Edit::SetCell { .. }) => {}
                Err(error) => {
                    let error = Error { message: numbered(error.message), ..error };
                    refused = Some(([&batch[..], &[candidate]].concat(), error));
                }
            }
        }
        let mut together = edit(&file, &batch, author).unwrap();
        assert_eq!(content(&together.bytes), content(&current), "{batch:?}");
        if batch.len() > 1 {
            together.notes.retain(|note| !is_about_the_call(note));
            assert_eq!(together.notes, notes);
        }
        if let Some((failing, error)) = refused {
            assert_eq!(edit(&file, &failing, author).map(|result| result.notes), Err(error));
            refusals += 1;
        }
        made += batch.len();
    }
    assert!(made > 3 * CASES && refusals > CASES / 2, "only {made} edits and {refusals} refusals");
}

#[test]
fn in_a_document() {
    check(document(), word_edit(), None);
}

#[test]
fn in_a_document_with_tracked_changes() {
    check(document(), word_edit(), Some("Ann"));
}

#[test]
fn in_a_deck() {
    check(deck(), replacement(), None);
}

#[test]
fn in_a_workbook() {
    check(workbook(), workbook_edit(), None);
}

#[test]
fn a_later_edit_finds_what_earlier_ones_put_together() {
    let file = docx(&["one two", "far", "away"].map(paragraph).concat());
    let edits = [replace("two", "three"), replace("one three", "four"), replace("four", "five")];
    assert_eq!(part(&edited(&file, &edits).bytes, BODY), part(&file, BODY).replace("one two", "five"));
}

#[test]
fn an_edit_knows_of_a_field_that_began_many_paragraphs_before() {
    let begin = r#"<w:p><w:r><w:fldChar w:fldCharType="begin"/></w:r></w:p>"#;
    let file = docx(&format!("{begin}{}", ["a", "b", "c", "Chapter"].map(paragraph).concat()));
    assert_has(&edited(&file, &[replace("Chapter", "Part")]).notes.concat(), "result of a field");
}
