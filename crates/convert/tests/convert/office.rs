use porchlight_convert::{ErrorKind, Format, Selection};

use crate::make::binary::doc;
use crate::make::zipped::{docx, epub, open_document, paragraph, pptx, xml};
use crate::{assert_has, assert_lacks, markdown, select};

#[test]
fn word_keeps_notes_and_comments_but_not_pictures_or_deleted_text() {
    let body = r#"<w:p><w:commentRangeStart w:id="0"/><w:r><w:t xml:space="preserve">Rent is </w:t></w:r>
        <w:del w:author="Editor"><w:r><w:delText>800</w:delText></w:r></w:del>
        <w:ins w:author="Editor"><w:r><w:t>900</w:t></w:r></w:ins><w:commentRangeEnd w:id="0"/>
        <w:r><w:footnoteReference w:id="2"/></w:r></w:p>
        <w:p><w:r><w:drawing><wp:inline><wp:docPr id="1" descr="Floor plan"/><a:blip r:embed="plan.png"/></wp:inline></w:drawing></w:r></w:p>"#;
    let links = [
        ("footnotes", "footnotes.xml"),
        ("comments", "comments.xml"),
        ("header", "h.xml"),
        ("image", "plan.png"),
    ];
    let file = docx(body)
        .links("word/document.xml", &links)
        .part(
            "word/footnotes.xml",
            xml("w:footnotes", &format!(r#"<w:footnote w:id="2">{}</w:footnote>"#, paragraph("Monthly."))),
        )
        .part(
            "word/comments.xml",
            xml(
                "w:comments",
                &format!(r#"<w:comment w:id="0" w:author="Reviewer">{}</w:comment>"#, paragraph("Agreed?")),
            ),
        )
        .part("word/h.xml", xml("w:hdr", &paragraph("Draft lease")))
        .part("word/plan.png", vec![7; 3 << 20]);
    let text = markdown(file.bytes(), "docx");
    let wanted = [
        "tracked changes",
        "Page header: Draft lease",
        "Rent is 900[^1]",
        "[Image: Floor plan]",
        "[^1]: Monthly.",
        "Comment by Reviewer on “Rent is 900”: Agreed?",
    ];
    assert_has(&text, &wanted);
    assert_lacks(&text, &["800"]);
    assert!(text.len() < 400);
}

#[test]
fn an_old_word_file_keeps_text_boxes_and_comments_but_not_deleted_text() {
    let text = markdown(doc("Rent is 800900.", 8..11, "Agreed?", "Pay by the first"), "doc");
    assert_has(&text, &["tracked changes", "Rent is 900.", "Text box: Pay by the first", "Comment: Agreed?"]);
}

#[test]
fn rtf_keeps_headings_and_margins_but_not_deleted_text() {
    let file = r"{\rtf1\ansi\ansicpg1251{\stylesheet{\s0 Normal;}{\s1\b Heading 2;}}{\footer Draft\par}
        \pard\s1 \'c4\'ee\'ec\par\pard\plain Rent is {\deleted\revauthdel1 8{\b 00}}900\deleted  weekly\deleted0  in all.\par}";
    assert_has(
        &markdown(file, "rtf"),
        &["tracked changes", "## Дом", "Rent is 900 in all.", "Page footer: Draft"],
    );
}

#[test]
fn open_document_comments_and_shapes_stay_out_of_the_sentence() {
    let body = r#"<draw:frame><draw:text-box><text:p>On the page</text:p></draw:text-box></draw:frame>
        <text:p text:style-name="Title">Lease</text:p>
        <text:p>Rent <office:annotation><dc:creator>Reviewer</dc:creator><text:p>Agreed?</text:p></office:annotation>is
        <draw:custom-shape><text:p>In a shape</text:p></draw:custom-shape>due.</text:p>"#;
    assert_eq!(
        markdown(open_document("text", body), "odt"),
        "On the page\n\n# Lease\n\nRent is due.\n\nIn a shape\n\n- Comment by Reviewer: Agreed?\n\n"
    );
}

#[test]
fn slides_are_numbered_and_join_up_to_exactly_the_whole() {
    let deck = pptx(&["Welcome", "", "Questions"])
        .links("ppt/slides/3.xml", &[("comments", "../said.xml")])
        .part("ppt/said.xml", xml("p:cmLst", "<p:cm><p:text>Leave time</p:text></p:cm>"))
        .bytes();
    let whole = markdown(&deck, "pptx");
    assert_has(
        &whole,
        &[
            "<!-- Slide 1 -->",
            "Welcome",
            "<!-- Slide 2 -->",
            "<!-- Slide 3 -->",
            "Questions",
            "Comment: Leave time",
        ],
    );
    let single = |number| select(&deck, "pptx", Selection::Pages(vec![(number, number)]));
    assert_eq!((1..=3).map(|number| single(number).unwrap().markdown).collect::<String>(), whole);
    assert_eq!(single(4).unwrap_err().kind, ErrorKind::BadSelection);
}

#[test]
fn a_book_is_read_in_the_order_of_its_spine() {
    let book = epub(&["<h1>Dawn</h1>", "<h1>Dusk</h1>"]);
    assert_eq!(markdown(book.bytes(), "epub"), "# Dawn\n\n# Dusk\n\n");
}

#[test]
fn content_outranks_the_name() {
    let format = |bytes: &[u8], name| select(bytes, name, Selection::Whole).unwrap().summary.format;
    assert_eq!(format(&docx(&paragraph("Hello")).bytes(), "pdf"), Format::Docx);
    assert_eq!(format(br"{\rtf1 Hello}", "doc"), Format::Rtf);
    assert_eq!(format(b"<html><table><tr><td>1</td></tr></table></html>", "xls"), Format::Xls);
    assert_eq!(format(b"a\tb\n1\t2\n", "xls"), Format::Csv);
}

#[test]
fn a_table_inside_a_table_keeps_its_empty_cells() {
    assert_has(&markdown(crate::make::binary::inner_row_doc(&["Mon", "", "500"]), "doc"), &["Mon; ; 500"]);
    let row = |cells: [&str; 3]| {
        let cells = cells.map(|cell| format!(r"\pard\intbl\itap2 {cell}\nestcell")).concat();
        format!(r"{cells}{{\*\nesttableprops\trowd\cellx1000\cellx2000\cellx3000\nestrow}}")
    };
    let inner = [row(["Day", "In", "Out"]), row(["Mon", "", "500"])].concat();
    let file = format!(
        r"{{\rtf1\ansi\trowd\cellx2000\cellx6000\pard\intbl Who\cell Lines\cell\row\pard\intbl Ann\cell{inner}\pard\intbl\cell\row}}"
    );
    assert_has(&markdown(file, "rtf"), &["Day; In; Out<br>Mon; ; 500"]);
}

#[test]
fn a_ticked_bullet_in_rtf_takes_its_font_from_the_table_of_lists() {
    let level = |code| {
        format!(r"{{\list{{\listlevel\levelnfc23{{\leveltext \'01\u{code} ?;}}{{\levelnumbers;}}\f1}}}}")
    };
    let item = |code, text| format!(r"{{\listtext\pard\plain  \u{code}\'3f\tab}}{text}\par ");
    let file = format!(
        r"{{\rtf1\ansi{{\fonttbl{{\f0 Arial;}}{{\f1 Wingdings;}}}}{{\*\listtable{}{}}}{}{}}}",
        level(-3842),
        level(-3928),
        item(61694, "Fire"),
        item(61608, "Flood")
    );
    assert_has(&markdown(&file, "rtf"), &["☑ Fire", "☐ Flood"]);
    assert_has(&markdown(file.replace("Wingdings", ""), "rtf"), &["☑ Fire"]);
}
