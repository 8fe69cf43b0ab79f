use porchlight_office::{Edit, ErrorKind, edit};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::files::*;

const BOLD: &str = "<w:b/>";

fn tracked(file: &[u8], change: Edit) -> String {
    part(&edit(file, &[change], Some("Ann & Co")).unwrap().bytes, BODY)
}

/// The body's text with every tracked change accepted, or else rejected.
fn resolved(xml: &str, accept: bool) -> String {
    let (document, dropped) = (roxmltree::Document::parse(xml).unwrap(), if accept { "del" } else { "ins" });
    let kept =
        document.descendants().filter(|node| !node.ancestors().any(|outer| outer.has_tag_name(dropped)));
    kept.map(|node| match node.tag_name().name() {
        "tab" => "\t",
        "br" => "\n",
        "softHyphen" => "\u{ad}",
        "t" | "delText" => node.text().unwrap_or_default(),
        _ => "",
    })
    .collect()
}

fn insert(after: Option<&str>, text: &str) -> Edit {
    Edit::InsertParagraph { after: after.map(String::from), text: text.into() }
}

fn row(after: &str, cells: &[&str]) -> Edit {
    Edit::InsertRow { after: after.into(), cells: cells.iter().map(|cell| cell.to_string()).collect() }
}

fn table(rows: &[[(&str, &str); 2]]) -> Vec<u8> {
    let cell =
        |(layout, text): &(&str, &str)| format!("<w:tc><w:tcPr>{layout}</w:tcPr>{}</w:tc>", paragraph(text));
    let rows: String =
        rows.iter().map(|row| format!("<w:tr>{}</w:tr>", row.iter().map(cell).collect::<String>())).collect();
    docx(&format!("<w:tbl>{rows}</w:tbl><w:p/>"))
}

#[test]
fn replaces_across_runs_and_leaves_the_other_parts() {
    let body = format!("<w:p>{}{}</w:p>", run(BOLD, "Q1"), run("", " plan is due"));
    let file = docx_with(&body, &[("header", "hdr", &paragraph("Draft"))]);
    let result = edited(&file, &[replace("Q1 plan", "R&D plan")]);
    assert_eq!(part(&result.bytes, BODY), part(&file, BODY).replace("Q1", "R&amp;D"));
    assert_eq!(changed_parts(&file, &result.bytes), [BODY]);
    assert_eq!(result.notes, ["Replaced 1 in the body."]);
}

#[test]
fn words_between_two_changes_keep_their_formatting() {
    let file =
        docx(&format!("<w:p>{}{}{}</w:p>", run("", "Pay 5 "), run(BOLD, "before"), run("<w:i/>", " Monday")));
    let result = edited(&file, &[replace("Pay 5 before Monday", "Pay 60 before Friday")]);
    assert_has(&markdown(&result.bytes), "Pay 60 **before** *Friday*");
}

#[test]
fn text_added_after_a_link_is_not_part_of_it() {
    let file = docx(&format!("<w:p><w:hyperlink>{}</w:hyperlink>{}</w:p>", run("", "site"), run("", ".")));
    assert_has(&part(&edited(&file, &[replace("site.", "site now.")]).bytes, BODY), &run("", " now."));
}

#[test]
fn plain_spaces_and_quotes_match_the_typographic_ones_and_leave_them() {
    let file = docx(&paragraph("It’s 10\u{a0}km  to Zü\u{ad}rich today"));
    let result = edited(&file, &[replace("It's 10 km to Zürich today", "It's 12 km to Zürich now")]);
    assert_eq!(resolved(&part(&result.bytes, BODY), true), "It’s 12\u{a0}km  to Zü\u{ad}rich now");
}

#[test]
fn double_spaces_can_be_replaced_without_touching_single_ones() {
    let result = edited(&docx(&paragraph("a b  c")), &[replace("  ", " ")]);
    assert_eq!(resolved(&part(&result.bytes, BODY), true), "a b c");
}

#[test]
fn no_match_shows_the_nearest_miss() {
    let file = docx(&[paragraph("Something else"), paragraph("The budget for 2025 is final.")].concat());
    let error = refusal(&file, replace("budget for 2024", "x"));
    assert_eq!(error.kind, ErrorKind::NoMatch);
    assert_eq!(error.excerpt.unwrap(), "The budget for 2025 is final.");
    assert_lacks(&error.message, "budget");
    assert_eq!(refusal(&file, replace("zzzzqqq", "x")).excerpt, None);
}

#[test]
fn several_matches_are_listed_and_the_failing_edit_is_named() {
    let file = docx(&[paragraph("red fox"), paragraph("red hen")].concat());
    let error = edit(&file, &[replace("fox", "cat"), replace("red", "blue")], None).unwrap_err();
    assert_eq!(error.kind, ErrorKind::SeveralMatches);
    assert_has(&error.message, "Edit 2: `oldText` is in 2 places");
    assert_eq!(error.excerpt.unwrap(), "In the body: red cat\nIn the body: red hen");
}

#[test]
fn replace_all_counts_each_part_and_what_it_left_alone() {
    let acme = paragraph("Acme");
    let text_box = format!("<w:txbxContent>{acme}</w:txbxContent>");
    let body = format!(
        r#"<w:p><w:r><w:t>Acme</w:t><mc:AlternateContent><mc:Choice>{text_box}</mc:Choice><mc:Fallback>{text_box}</mc:Fallback></mc:AlternateContent></w:r>
        <w:del><w:r><w:delText>Acme</w:delText></w:r></w:del></w:p>
        <w:tbl><w:tr><w:tc>{acme}</w:tc></w:tr></w:tbl>
        <w:sdt><w:sdtPr><w:lock w:val="contentLocked"/></w:sdtPr><w:sdtContent>{acme}</w:sdtContent></w:sdt>"#
    );
    let others = [
        ("header", "hdr"),
        ("footer", "ftr"),
        ("footnotes", "footnotes"),
        ("endnotes", "endnotes"),
        ("comments", "comments"),
    ];
    let file = docx_with(&body, &others.map(|(kind, root)| (kind, root, &*acme)));
    for author in [None, Some("Ann")] {
        let result = edit(&file, &[replace_all("Acme", "Apex")], author).unwrap();
        assert_eq!(
            result.notes[0],
            "Replaced 2 in the body, 1 in text boxes, 1 in headers, 1 in footers, 1 in footnotes, 1 in endnotes."
        );
        assert_eq!(
            result.notes[1],
            "Left alone: 1 in text marked as deleted, 1 in comments, 1 in locked content controls."
        );
        assert_eq!(part(&result.bytes, BODY).matches("Apex").count(), 4);
    }
}

#[test]
fn text_that_word_would_fill_in_again_is_unlinked() {
    let bound = format!(
        "<w:sdt><w:sdtPr><w:dataBinding/></w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt>",
        paragraph("Old")
    );
    let field = format!(r#"<w:p><w:fldSimple w:instr="TITLE">{}</w:fldSimple></w:p>"#, run("", "Old"));
    let result = edited(&docx(&(bound + &field)), &[replace_all("Old", "New")]);
    assert_lacks(&part(&result.bytes, BODY), "dataBinding");
    assert_has(&result.notes[2], "The link was removed");
    assert_has(&result.notes[1], "were a field");
}

#[test]
fn removing_all_of_a_paragraph_removes_the_paragraph() {
    let file = docx(&["One", "Two", "Three"].map(paragraph).concat());
    assert_eq!(
        part(&edited(&file, &[replace("Two", "")]).bytes, BODY),
        part(&file, BODY).replace(&paragraph("Two"), "")
    );
    assert_has(&tracked(&file, replace("Two", "")), "<w:p><w:pPr><w:rPr><w:del ");
    // A cell has to keep a paragraph.
    let emptied = edited(&table(&[[("", "a"), ("", "b")]]), &[replace("a", "")]);
    assert_has(&part(&emptied.bytes, BODY), "</w:tcPr><w:p><w:r></w:r></w:p>");
}

#[test]
fn a_tracked_change_marks_only_the_words_that_differ() {
    let xml = tracked(
        &docx(&format!("<w:p>{}</w:p>", run(BOLD, "Pay in ten days"))),
        replace("in ten days", "in sixty days"),
    );
    assert_has(&xml, r#"w:author="Ann &amp; Co""#);
    assert_has(&xml, r#"<w:delText xml:space="preserve">ten</w:delText>"#);
    assert_has(&xml, &format!("{}</w:ins>{}", run(BOLD, "sixty"), run(BOLD, " days")));
}

#[test]
fn a_tracked_change_inside_an_earlier_insertion_does_not_nest() {
    let file = docx(&format!(r#"<w:p><w:ins w:id="7" w:author="Bo">{}</w:ins></w:p>"#, run("", "a big dog")));
    let xml = tracked(&file, replace("big", "small"));
    let document = roxmltree::Document::parse(&xml).unwrap();
    let insertions: Vec<_> = document.descendants().filter(|node| node.has_tag_name("ins")).collect();
    assert_eq!(
        insertions.iter().map(|node| node.parent().unwrap().tag_name().name()).collect::<Vec<_>>(),
        ["p"; 3]
    );
    assert_eq!(xml.matches(r#"w:id="7""#).count(), 1);
    assert_eq!(resolved(&xml, true), "a small dog");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn however_runs_are_cut_the_text_is_that_of_a_plain_replacement(
        runs in prop::collection::vec("[abé& ]{1,5}", 1..6), start in 0..25usize, length in 1..8usize, new in "[abé<\t\n ]{0,8}",
    ) {
        let text = runs.concat();
        let old: String = text.chars().skip(start % text.chars().count()).take(length).collect();
        let file = docx(&format!("<w:p>{}</w:p>", runs.iter().map(|text| run(BOLD, &text.replace('&', "&amp;"))).collect::<String>()));
        let plain = part(&edited(&file, &[replace_all(&old, &new)]).bytes, BODY);
        let marked = tracked(&file, replace_all(&old, &new));
        prop_assert_eq!(resolved(&plain, true), text.replace(&old, &new));
        prop_assert_eq!(resolved(&marked, true), text.replace(&old, &new));
        prop_assert_eq!(resolved(&marked, false), text);
    }
}

#[test]
fn an_inserted_paragraph_continues_the_list_but_not_the_section() {
    let list = r#"<w:numPr><w:numId w:val="4"/></w:numPr>"#;
    let file = docx(&format!(
        "<w:p><w:pPr>{list}<w:sectPr/></w:pPr>{}{}</w:p>",
        run(BOLD, "A:"),
        run("<w:i/>", " apples")
    ));
    let xml = part(&edited(&file, &[insert(Some("apples"), "- pears")]).bytes, BODY);
    assert_has(&xml, &format!("<w:p><w:pPr>{list}</w:pPr>{}</w:p><w:sectPr/>", run("<w:i/>", "pears")));
}

#[test]
fn headings_use_the_documents_own_style_and_text_under_them_is_body_text() {
    let style =
        r#"<w:style w:type="paragraph" w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>"#;
    let body = format!(
        r#"<w:p><w:pPr><w:pStyle w:val="berschrift1"/></w:pPr>{}</w:p>{}"#,
        run("", "Start"),
        paragraph("Body")
    );
    let file = docx_with(&body, &[("styles", "styles", style)]);
    let result = edited(&file, &[insert(Some("Start"), "First"), insert(None, "# End\n\nLast")]).bytes;
    assert_eq!(markdown(&result).trim(), "# Start\n\nFirst\n\nBody\n\n# End\n\nLast");
    assert_eq!(changed_parts(&file, &result), [BODY]);
}

#[test]
fn a_missing_heading_style_is_added_once() {
    let result = edited(&docx(&paragraph("Body")), &[insert(None, "## One"), insert(None, "## Two")]).bytes;
    assert_has(&markdown(&result), "## One\n\n## Two");
    assert_eq!(part(&result, "word/styles.xml").matches("heading 2").count(), 1);
}

#[test]
fn a_row_under_the_header_looks_like_the_body() {
    let file = table(&[[("<w:shd/>", "Item"), ("<w:shd/>", "Cost")], [("", "Tea"), ("", "3")]]);
    let result = edited(&file, &[row("| Item | Cost |", &["Jam", "4"]), row("Tea", &["Oil"])]).bytes;
    assert_eq!(resolved(&part(&result, BODY), true), "ItemCostJam4Tea3Oil");
    assert_eq!(part(&result, BODY).matches("<w:shd/>").count(), 2);
    assert_eq!(part(&result, BODY).matches("<w:tc>").count(), 8);
    assert_has(&refusal(&file, row("Tea", &["a", "b", "c"])).message, "Give at most 2");
}

#[test]
fn a_row_through_merged_cells_joins_the_merge() {
    let file = table(&[
        [(r#"<w:vMerge w:val="restart"/>"#, "Fruit"), ("", "fig")],
        [("<w:vMerge/>", ""), ("", "plum")],
    ]);
    let merges = |change| part(&edited(&file, &[change]).bytes, BODY).matches("<w:vMerge/>").count();
    assert_eq!((merges(row("fig", &["", "kiwi"])), merges(row("plum", &["Nuts", "pecan"]))), (2, 1));
    assert_has(&refusal(&file, row("fig", &["x", "y"])).message, "Cell 1 of that row is merged");
}

#[test]
fn tracked_paragraphs_and_rows_can_be_rejected_whole() {
    let file = table(&[[("", "a"), ("", "b")]]);
    let (with_row, with_paragraph) =
        (tracked(&file, row("a", &["c", "d"])), tracked(&file, insert(None, "New")));
    assert_has(&with_row, "<w:trPr><w:ins ");
    assert_has(&with_paragraph, "<w:pPr><w:rPr><w:ins ");
    assert_eq!([resolved(&with_row, false), resolved(&with_paragraph, false)], ["ab", "ab"]);
}

#[test]
fn protection_is_respected() {
    let protected = |kind: &str| {
        let setting = format!(r#"<w:documentProtection w:edit="{kind}" w:enforcement="1"/>"#);
        docx_with(&paragraph("a"), &[("settings", "settings", &setting)])
    };
    assert_has(&refusal(&protected("readOnly"), replace("a", "b")).message, "protected against changes");
    assert_has(&refusal(&protected("trackedChanges"), replace("a", "b")).message, "Set trackChanges");
    assert_eq!(resolved(&tracked(&protected("trackedChanges"), replace("a", "b")), true), "b");
}

#[test]
fn another_prefix_and_utf_16_are_understood() {
    let xml = part(&docx(&paragraph("Grüße")), BODY).replace("w:", "ns0:").replace("xmlns:w=", "xmlns:ns0=");
    let xml = format!("\u{feff}<?xml version=\"1.0\" encoding=\"UTF-16\"?>{xml}");
    let file = with_part(&docx(""), BODY, xml.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(markdown(&edited(&file, &[replace("Grüße", "Küsse\u{1}")]).bytes).trim(), "Küsse");
}
