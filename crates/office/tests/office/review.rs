use porchlight_convert::{Request, Selection, convert};
use porchlight_office::{Edit, ErrorKind, edit};

use crate::files::*;

fn settle(accept: bool, author: Option<&str>, at: Option<&str>) -> Edit {
    Edit::Settle { accept, author: author.map(String::from), at: at.map(String::from), all: false }
}

fn with_revisions(file: &[u8]) -> String {
    convert(file, &Request { selection: Selection::Revisions, ..Request::default() }).unwrap().markdown
}

fn text_after(file: &[u8], change: Edit) -> String {
    let text = markdown(&edited(file, &[change]).bytes);
    text.lines().filter(|line| !line.is_empty() && !line.starts_with("[Note")).collect::<Vec<_>>().join("/")
}

fn ending(mark: &str, content: &str) -> String {
    format!("<w:p><w:pPr><w:rPr>{mark}</w:rPr></w:pPr>{content}</w:p>")
}

fn contract() -> Vec<u8> {
    let (cap, term) = (
        by("Ann", "del", &run("", "$50,000")) + &by("Ann", "ins", &run("", "$5,000")),
        by("Bo", "ins", &run("", " working")),
    );
    docx(&format!(
        "<w:p>{}{cap}</w:p><w:p>{}{term}{}</w:p>",
        run("", "Cap "),
        run("", "Ten"),
        run("", " days")
    ))
}

#[test]
fn changes_are_shown_in_place_with_who_made_them() {
    let shown = with_revisions(&contract());
    assert_has(&shown, "Cap [Deleted by Ann, 2026-03-05: $50,000][Inserted by Ann, 2026-03-05: $5,000]");
    assert_lacks(&shown, "accepted");
    assert_has(&with_revisions(&docx(&paragraph("Plain"))), "no tracked changes");
}

#[test]
fn all_changes_or_one_authors_or_those_at_some_text_are_settled() {
    let file = contract();
    assert_eq!(text_after(&file, settle(true, None, None)), "Cap $5,000/Ten working days");
    assert_eq!(text_after(&file, settle(false, None, None)), "Cap $50,000/Ten days");
    assert_eq!(text_after(&file, settle(false, Some("bo"), None)), "Cap $5,000/Ten days");
    for at in ["$5,000", "Cap $50,000"] {
        assert_eq!(text_after(&file, settle(false, None, Some(at))), "Cap $50,000/Ten working days");
    }
    let result = edited(&file, &[settle(true, Some("Ann"), None)]);
    assert_eq!(result.notes, ["Accepted 2 tracked changes. Still open: 1 by Bo."]);
    assert_eq!(changed_parts(&file, &result.bytes), [BODY]);
    assert_eq!(refusal(&file, settle(true, Some("Cy"), None)).excerpt.unwrap(), "2 by Ann, 1 by Bo");
    assert_has(&refusal(&file, settle(true, None, Some("days"))).message, "no such tracked change");
}

#[test]
fn paragraphs_rows_moves_and_formatting_are_settled_with_their_words() {
    let row = |mark: &str, text: &str| {
        format!("<w:tr><w:trPr>{mark}</w:trPr><w:tc><w:p>{text}</w:p></w:tc></w:tr>")
    };
    let moved = |kind: &str, id| {
        let words = by("Ann", kind, &run("", "moved"));
        format!(
            r#"<w:p><w:{kind}RangeStart w:id="{id}" w:author="Ann" w:name="m"/>{words}<w:{kind}RangeEnd w:id="{id}"/></w:p>"#
        )
    };
    let body = [
        moved("moveFrom", 1),
        ending(&by("Ann", "del", ""), &run("", "One ")),
        paragraph("two"),
        ending(&by("Ann", "ins", ""), &by("Ann", "ins", &run("", "New"))),
        format!(
            "<w:p>{}</w:p>",
            run(&format!("<w:b/>{}", by("Ann", "rPrChange", "<w:rPr><w:i/></w:rPr>")), "look")
        ),
        format!(
            "<w:tbl>{}{}</w:tbl>",
            row("", &run("", "Kept")),
            row(&by("Ann", "del", ""), &by("Ann", "del", &run("", "Gone")))
        ),
        moved("moveTo", 2),
    ];
    let file = docx(&body.concat());
    let [accepted, rejected] = [true, false].map(|accept| text_after(&file, settle(accept, None, None)));
    assert!(
        accepted.starts_with("One two/New/**look**/")
            && accepted.ends_with("moved")
            && !accepted.contains("Gone"),
        "{accepted}"
    );
    assert!(
        rejected.starts_with("moved/One/two/*look*/")
            && rejected.contains("Gone")
            && !rejected.ends_with("moved"),
        "{rejected}"
    );
    assert_lacks(&part(&edited(&file, &[settle(true, None, None)]).bytes, BODY), "w:author");
    let one_end = Edit::Settle { accept: false, author: None, at: Some("moved".into()), all: true };
    assert_lacks(&part(&edited(&file, &[one_end]).bytes, BODY), "<w:move");
}

#[test]
fn a_deleted_item_takes_no_number() {
    let item = |mark: &str, words: &str| {
        format!(
            r#"<w:p><w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr><w:rPr>{mark}</w:rPr></w:pPr>{words}</w:p>"#
        )
    };
    let lists = r#"<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="%1."/></w:lvl></w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>"#;
    let body = [
        item("", &run("", "A")),
        item(&by("Ann", "del", ""), &by("Ann", "del", &run("", "B"))),
        "<w:p/>".into(),
        item("", &run("", "C")),
    ];
    let file = docx_with(&body.concat(), &[("numbering", "numbering", lists)]);
    [markdown(&file), with_revisions(&file)].iter().for_each(|text| assert_has(text, "2. C"));
}

#[test]
fn nobody_is_credited_with_words_they_did_not_write() {
    let result = edited(&contract(), &[replace("$5,000", "$25,000")]);
    let shown = with_revisions(&result.bytes);
    assert_has(&shown, "[Inserted by Ann, 2026-03-05: $[Deleted by Assistant");
    assert!(shown.split("[Inserted by Assistant").nth(1).unwrap().contains(": 25,000]"));
    assert_eq!(text_after(&result.bytes, settle(false, None, None)), "Cap $50,000/Ten days");
    assert_eq!(text_after(&result.bytes, settle(true, None, None)), "Cap $25,000/Ten working days");
}

#[test]
fn a_comment_covers_just_its_words() {
    let comment = |on: &str, text: &str| Edit::Comment { on: on.into(), text: text.into() };
    let result = edited(&contract(), &[comment("en work", "Why <this>?"), comment("Cap", "Two\nlines")]);
    assert_has(&markdown(&result.bytes), "Comment by Assistant on “en work”: Why \\<this>?");
    assert_has(&part(&result.bytes, "word/comments.xml"), "lines");
    assert_has(&markdown(&result.bytes), "Ten working days");
    assert_eq!(refusal(&contract(), comment("a", "Which?")).kind, ErrorKind::SeveralMatches);
}

#[test]
fn new_words_are_no_part_of_the_old_link_or_field() {
    let link = |text| {
        format!(
            r#"<w:hyperlink w:anchor="top">{}</w:hyperlink>"#,
            run(r#"<w:rStyle w:val="Hyperlink"/><w:b/>"#, text)
        )
    };
    let body = format!(
        "<w:p>{}{}{}{}</w:p>",
        link("ann@old.example"),
        run("", " by "),
        field("", "DATE", &run("", "1 May")),
        link(" Acme prices")
    );
    let edits = [replace("old", "new"), replace("1 May", "2 May"), replace("Acme", "Apex")];
    let tracked = edit(&docx(&body), &edits, Some("Ann")).unwrap().bytes;
    for file in [edited(&docx(&body), &edits).bytes, edited(&tracked, &[settle(true, None, None)]).bytes] {
        let xml = part(&file, BODY);
        let document = roxmltree::Document::parse(&xml).unwrap();
        let text = |node: roxmltree::Node| {
            node.descendants()
                .filter(|node| node.has_tag_name("t"))
                .filter_map(|node| node.text())
                .collect::<String>()
        };
        assert_eq!(text(document.root()), "ann@new.example by 2 May Apex prices");
        assert_eq!(
            document
                .descendants()
                .filter(|node| node.has_tag_name("hyperlink"))
                .map(text)
                .collect::<Vec<_>>(),
            [" prices"]
        );
        assert_lacks(&xml, "DATE");
    }
    assert_has(&part(&edited(&tracked, &[settle(false, None, None)]).bytes, BODY), "<w:instrText>DATE");
}
