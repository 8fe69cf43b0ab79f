use porchlight_office::{NewKind, create};

use crate::files::*;

fn word(text: &str) -> Vec<u8> {
    create(NewKind::Word, text, false).unwrap()
}

#[test]
fn markdown_reads_back_from_a_real_word_file() {
    let text = "# Plan\n\nSome **bold**, *italic* and ~~struck~~ R&D text with a [link](https://example.com/?a=1&b=2).\n\n## Steps\n\n3. Third\n4. Fourth";
    let file = word(text);
    assert_eq!(markdown(&file).trim(), text);
    assert_has(&part(&file, BODY), r#"<w:pStyle w:val="Heading2" />"#);
    for (name, content) in parts(&file).iter().filter(|(name, _)| !name.ends_with('/')) {
        assert!(roxmltree::Document::parse(str::from_utf8(content).unwrap()).is_ok(), "{name}");
    }
}

#[test]
fn every_style_in_use_is_defined() {
    let file = word(
        "###### h\n\n> q\n\n- `c` <https://example.com>[^1]\n\n```\nx\n```\n\n---\n\n|a|\n|-|\n|b|\n\n[^1]: n",
    );
    let used = [BODY, "word/footnotes.xml", "word/footer1.xml"].map(|name| part(&file, name)).concat();
    let ids: Vec<&str> =
        used.split(r#"Style w:val=""#).skip(1).filter_map(|rest| rest.split('"').next()).collect();
    assert!(ids.len() >= 13, "{ids:?}");
    ids.iter().for_each(|id| assert_has(&part(&file, "word/styles.xml"), &format!(r#"w:styleId="{id}""#)));
}

#[test]
fn lists_nest_and_each_counts_by_itself() {
    let read = markdown(&word("1. a\n   - b\n     - c\n2. d\n\ntext\n\n1. e"));
    let lines: Vec<&str> = read.lines().filter(|line| !line.is_empty()).collect();
    assert_eq!(lines, ["1. a", "   - b", "     - c", "2. d", "text", "1. e"]);
}

#[test]
fn a_table_repeats_its_header_aligns_figures_and_keeps_links() {
    let file = word("| Item | Cost |\n|---|---|\n| [Tea](https://example.com/tea)<br>green | $3.50 |");
    assert_has(&part(&file, BODY), "<w:tblHeader/>");
    assert_eq!(part(&file, BODY).matches(r#"<w:jc w:val="right" />"#).count(), 2);
    assert_has(&markdown(&file), "[Tea](https://example.com/tea)");
}

#[test]
fn a_row_with_too_many_cells_is_an_error_and_not_cut_short() {
    for kind in [NewKind::Word, NewKind::Workbook] {
        let error = create(kind, "| a | b |\n|---|---|\n| 1 |\n| 1 | 2 | 3 |", false).unwrap_err();
        assert_has(&error.message, "Line 4 has more cells");
    }
}

#[test]
fn footnotes_and_links_to_headings_are_words_own() {
    let file = word("See [costs](#the-costs).[^n]\n\n# The costs\n\n[^n]: From [here](https://example.com).");
    assert_has(&part(&file, BODY), r#"w:anchor="_Heading1""#);
    assert_has(&part(&file, BODY), r#"w:name="_Heading1""#);
    assert_has(&part(&file, "word/footnotes.xml"), "<w:footnoteRef/>");
    assert_has(&markdown(&file), "From here (https://example.com).");
}

#[test]
fn a_note_is_printed_once_and_none_is_lost() {
    let read = markdown(&word("a[^x] b[^x]\n\n[^x]: Twice[^y]\n\n[^y]: Nested\n\n[^z]: Uncited"));
    assert_eq!(["Twice", "Nested", "Uncited"].map(|note| read.matches(note).count()), [1; 3]);
}

#[test]
fn settings_are_in_the_order_of_the_schema() {
    let xml = part(&word("- a"), BODY);
    assert_has(&xml, r#"<w:pPr><w:pStyle w:val="ListParagraph" /><w:numPr><w:ilvl "#);
    assert_has(&xml, "<w:sectPr><w:footerReference ");
}

#[test]
fn text_stays_text() {
    let file = word("Dear <name>,\u{1} 2*3*4 [run](file:///c:/a.exe)\nBest wishes\n\n```\n<w:p>\ta\n```");
    let xml = part(&file, BODY);
    assert_has(&xml, "Dear &lt;name&gt;, 2*3*4 run (file:///c:/a.exe)</w:t><w:br ");
    assert_has(&xml, "&lt;w:p&gt;</w:t><w:tab />");
    assert_lacks(&part(&file, "word/_rels/document.xml.rels"), "a.exe");
}

#[test]
fn a_new_file_can_be_edited() {
    let result = edited(&word("\u{feff}# Plan\r\n\r\nOld **text**\r\n"), &[replace("Old text", "New words")]);
    assert_eq!(markdown(&result.bytes).trim(), "# Plan\n\nNew **words**");
}
