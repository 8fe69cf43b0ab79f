use porchlight_office::{Edit, ErrorKind, edit};

use crate::files::*;

const FIRST: &str = "ppt/slides/b.xml";

fn deck() -> Vec<u8> {
    let names = r#"xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main" xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main""#;
    let slide = |runs: &str| format!("<p:sld {names}><p:txBody><a:p>{runs}</a:p></p:txBody></p:sld>");
    let list = r#"<p:sldIdLst><p:sldId id="256" r:id="rId1"/><p:sldId id="257" r:id="rId0"/></p:sldIdLst>"#;
    let content = [
        (
            "ppt/presentation.xml",
            format!(r#"<p:presentation {names} xmlns:r="{LINKS}">{list}</p:presentation>"#),
        ),
        ("ppt/_rels/presentation.xml.rels", links(&[("slide", "slides/a.xml"), ("slide", "slides/b.xml")])),
        (FIRST, slide(r#"<a:r><a:rPr b="1"/><a:t>Q1</a:t></a:r><a:r><a:t> plan</a:t></a:r>"#)),
        ("ppt/slides/a.xml", slide("<a:r><a:t>After Q1</a:t></a:r>")),
        (
            "ppt/slides/_rels/a.xml.rels",
            links(&[
                ("notesSlide", "../notes.xml"),
                ("chart", "../chart.xml"),
                ("diagramData", "../data.xml"),
                ("diagramDrawing", "../drawing.xml"),
            ]),
        ),
        ("ppt/data.xml", slide("<a:r><a:t>Step one</a:t></a:r>")),
        ("ppt/drawing.xml", slide("<a:r><a:t>Step one</a:t></a:r>")),
        ("ppt/notes.xml", slide("<a:r><a:t>Say Q1</a:t></a:r>")),
        ("ppt/chart.xml", "<chart><p><r><t>Sales in Q1</t></r></p><v>Q1</v><v>Only here</v></chart>".into()),
    ];
    package("ppt/presentation.xml", content.map(|(name, xml)| (name.to_owned(), xml)).into())
}

#[test]
fn replaces_across_runs_on_one_slide() {
    let result = edited(&deck(), &[replace("Q1 plan", "R&D plan")]).bytes;
    assert_eq!(part(&result, FIRST), part(&deck(), FIRST).replace("Q1", "R&amp;D"));
    assert_eq!(changed_parts(&deck(), &result), [FIRST]);
}

#[test]
fn slides_are_counted_in_the_order_shown() {
    let notes = edited(&deck(), &[replace_all("Q1", "Q2")]).notes;
    assert_eq!(
        notes,
        [
            "Replaced 1 in slide 1, 1 in slide 2, 1 in the notes of slide 2, 1 in charts.",
            "Left alone: 1 in the data of charts."
        ]
    );
}

#[test]
fn smart_art_changes_in_both_its_copies() {
    let result = edited(&deck(), &[replace("Step one", "Step 1")]);
    assert_eq!(changed_parts(&deck(), &result.bytes), ["ppt/data.xml", "ppt/drawing.xml"]);
    assert_eq!(result.notes, ["Replaced 1 in SmartArt."]);
}

#[test]
fn a_line_break_stands_between_runs() {
    let xml = part(&edited(&deck(), &[replace("Q1 plan", "Big\nQ1 plan")]).bytes, FIRST);
    assert_has(&xml, r#"<a:t>Big</a:t></a:r><a:br><a:rPr b="1"/></a:br><a:r><a:rPr b="1"/><a:t>Q1"#);
}

#[test]
fn what_slides_cannot_take_is_refused() {
    assert_has(&refusal(&deck(), replace("Only here", "x")).message, "1 in the data of charts");
    assert_eq!(
        refusal(&deck(), Edit::InsertParagraph { after: None, text: "x".into() }).kind,
        ErrorKind::Invalid
    );
    assert_has(&edit(&deck(), &[replace("Say", "x")], Some("Ann")).unwrap_err().message, "Only Word files");
}
