//! Raised, lowered, struck out and hidden text, and symbol fonts, however each format expresses them.

use porchlight_convert::{SummaryRequest, summarize};

use crate::make::binary::{formatted_doc, u16s, u32s, utf16, xls_of, xls_record};
use crate::make::pdf::{Page, pdf};
use crate::make::zipped::{Zip, docx, epub, pptx, styled_open_document, worksheet, xlsx, xml};
use crate::{assert_has, assert_lacks, markdown, request};

const LINE: &str = "$19⁹⁹ H₂O ~~old~~ [Hidden: secret] 50 μg";

/// [`LINE`], from a way to write plain text and one to write each look.
fn line(plain: impl Fn(&str) -> String, looks: [&dyn Fn(&str) -> String; 5]) -> String {
    let pieces = [("$19", "99"), (" H", "2"), ("O ", "old"), (" ", "secret"), (" 50 ", "m")];
    pieces.iter().zip(looks).map(|((before, text), look)| plain(before) + &look(text)).collect::<String>()
        + &plain("g")
}

fn word_run(properties: &str) -> impl Fn(&str) -> String {
    move |text| format!(r#"<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>"#)
}

#[test]
fn word_shows_looks_given_directly_or_by_a_style() {
    let looks = [
        r#"<w:vertAlign w:val="superscript"/>"#,
        r#"<w:vertAlign w:val="subscript"/>"#,
        "<w:dstrike/>",
        "<w:vanish/>",
        r#"<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>"#,
    ];
    let by_style: Vec<String> = (0..5).map(|id| format!(r#"<w:rStyle w:val="s{id}"/>"#)).collect();
    let style = |(id, look)| {
        format!(r#"<w:style w:type="character" w:styleId="s{id}"><w:rPr>{look}</w:rPr></w:style>"#)
    };
    let styles = xml("w:styles", &looks.iter().enumerate().map(style).collect::<String>());
    for properties in [looks, std::array::from_fn(|index| by_style[index].as_str())] {
        let [a, b, c, d, e] = properties.map(word_run);
        let body = format!("<w:p>{}</w:p>", line(word_run(""), [&a, &b, &c, &d, &e]));
        let file = docx(&body)
            .links("word/document.xml", &[("styles", "styles.xml")])
            .part("word/styles.xml", styles.clone());
        assert_has(&markdown(file.bytes(), "docx"), &[LINE]);
    }
}

#[test]
fn word_keeps_signs_and_hyphens_that_are_no_text() {
    let body = r#"<w:p><w:r><w:sym w:font="Wingdings" w:char="F0FE"/><w:t>555</w:t><w:noBreakHyphen/><w:t>0142</w:t>
        <w:sym w:font="Company Signs" w:char="F041"/></w:r></w:p>"#;
    assert_has(&markdown(docx(body).bytes(), "docx"), &["does not say what they are", "☑555-0142\u{fffd}"]);
}

#[test]
fn old_word_files_and_rtf_show_looks() {
    for (property, wanted) in
        [([0x48, 0x2A, 1], "$19⁹⁹"), ([0x37, 0x08, 1], "$19~~99~~"), ([0x3C, 0x08, 1], "$19[Hidden: 99]")]
    {
        assert_has(&markdown(formatted_doc("$1999", 3..5, property, "", ""), "doc"), &[wanted]);
    }
    let [a, b, c, d, e] =
        ["super", "sub", "strike", "v", "f1"].map(|word| move |text: &str| format!("{{\\{word} {text}}}"));
    let file = format!(
        r"{{\rtf1\ansi{{\fonttbl{{\f0 Arial;}}{{\f1\fcharset2 Symbol;}}}}\f0 {} 555\_0142\par}}",
        line(str::to_owned, [&a, &b, &c, &d, &e])
    );
    assert_has(&markdown(file, "rtf"), &[LINE, "555-0142"]);
}

#[test]
fn open_document_texts_and_sheets_show_looks() {
    let looks = [
        r#"style:text-position="super 58%""#,
        r#"style:text-position="-33% 58%""#,
        r#"style:text-line-through-style="solid""#,
        r#"text:display="none""#,
        r#"fo:font-family="Symbol""#,
    ];
    let style = |(id, look)| {
        format!(
            r#"<style:style style:name="T{id}" style:family="text"><style:text-properties {look}/></style:style>"#
        )
    };
    let styles: String = looks.iter().enumerate().map(style).collect();
    let [a, b, c, d, e] = [0, 1, 2, 3, 4]
        .map(|id| move |text: &str| format!(r#"<text:span text:style-name="T{id}">{text}</text:span>"#));
    let paragraph = format!("<text:p>{}</text:p>", line(str::to_owned, [&a, &b, &c, &d, &e]));
    assert_has(&markdown(styled_open_document("text", &styles, &paragraph), "odt"), &[LINE]);
    let table = format!(
        r#"<table:table table:name="S"><table:table-column/><table:table-column table:default-cell-style-name="T2"/><table:table-row>
        <table:table-cell>{paragraph}</table:table-cell><table:table-cell><text:p>40</text:p></table:table-cell></table:table-row></table:table>"#
    );
    for styles in [&styles, &styles.replace(r#"style="solid""#, r#"type="single""#)] {
        assert_has(
            &markdown(styled_open_document("spreadsheet", styles, &table), "ods"),
            &[LINE, "| ~~40~~ |"],
        );
    }
}

#[test]
fn slides_show_looks() {
    let runs = r#"$19</a:t></a:r><a:r><a:rPr baseline="30000"/><a:t>99</a:t></a:r><a:r><a:rPr strike="sngStrike"/><a:t> old </a:t></a:r>
        <a:r><a:rPr><a:latin typeface="Wingdings"/></a:rPr><a:t>ü"#;
    assert_has(&markdown(pptx(&[runs]).bytes(), "pptx"), &["$19⁹⁹ ~~old~~ ✓"]);
}

#[test]
fn pages_mail_and_books_show_looks_given_by_tags_or_style_sheets() {
    let css = "<!-- @font-face { font-family: Symbol } p .c0 { font-size: 60%; position: relative; top: -.5em }
        .c1 { vertical-align: sub } .c2:not(.kept), .x { text-decoration: line-through !important } .c3 { display: none }
        .c4 { font-family: 'Symbol', serif } @media print { p { display: none } } p::after { display: none } -->";
    let [a, b, c, d, e] =
        [0, 1, 2, 3, 4].map(|id| move |text: &str| format!(r#"<span class="c{id}">{text}</span>"#));
    let by_class = format!("<p>{}</p>", line(str::to_owned, [&a, &b, &c, &d, &e]));
    let page = format!("<html><style>{css}</style>{by_class}");
    assert_eq!(markdown(&page, "html").trim(), LINE);
    assert_has(&markdown(format!("Subject: Offer\nContent-Type: text/html\n\n{page}"), "eml"), &[LINE]);
    assert_has(&markdown(epub(&[&by_class]).part("book.css", css).bytes(), "epub"), &[LINE]);
    let by_tags = r#"<html>$19<sup>99</sup> H<sub>2</sub>O <del>old</del> <span style="font-size:0">secret</span> 50 <font face=Symbol>m</font>g"#;
    assert_eq!(markdown(by_tags, "html").trim(), LINE);
}

/// Its styles are plain, struck out, in Wingdings, and showing nothing.
fn workbook(rows: &str) -> Zip {
    let styles = r#"<numFmts><numFmt numFmtId="164" formatCode=";;;"/></numFmts>
        <fonts><font/><font><strike/></font><font><name val="Wingdings"/></font></fonts>
        <cellXfs><xf fontId="0"/><xf fontId="1"/><xf fontId="2"/><xf numFmtId="164"/></cellXfs>"#;
    let strings = r#"<si><r><t>120</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>1</t></r></si>
        <si><r><t>old</t></r><r><rPr><b/></rPr><t xml:space="preserve"> new</t></r></si>"#;
    xlsx(&[("S", &[])], "")
        .links(
            "xl/workbook.xml",
            &[
                ("worksheet", "worksheets/sheet1.xml"),
                ("styles", "styles.xml"),
                ("sharedStrings", "sharedStrings.xml"),
            ],
        )
        .part("xl/styles.xml", xml("styleSheet", styles))
        .part("xl/sharedStrings.xml", xml("sst", strings))
        .part("xl/worksheets/sheet1.xml", worksheet(rows))
}

#[test]
fn a_workbook_shows_the_looks_of_cells_and_of_runs() {
    let row = r#"<row><c t="s"><v>0</v></c><c t="s" s="1"><v>1</v></c><c s="1"><v>40</v></c><c t="inlineStr" s="2"><is><t>ü</t></is></c>
        <c s="3"><v>7</v></c><c t="inlineStr"><is><r><t>m</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>2</t></r></is></c></row>"#;
    assert_has(
        &markdown(workbook(row).bytes(), "xlsx"),
        &["| 120¹ | ~~old~~ new | ~~40~~ | ✓ | [Hidden: 7] | m² |"],
    );
}

#[test]
fn a_total_names_struck_cells_and_does_not_take_a_footnote_for_a_digit() {
    let rows = r#"<row><c t="inlineStr"><is><t>Cost</t></is></c></row><row><c><v>5</v></c></row><row><c s="1"><v>40</v></c></row><row><c t="s"><v>0</v></c></row>"#;
    let wanted = SummaryRequest { column: "Cost".into(), ..SummaryRequest::default() };
    let totals = summarize(&workbook(rows).bytes(), &request("xlsx"), &wanted).unwrap();
    assert_eq!(
        (totals.figures.sum.to_string(), totals.left_out.text.examples),
        ("45".into(), vec!["A4 “120¹”".to_owned()])
    );
    assert_has(&totals.notes.concat(), &["struck out", "A3"]);
}

#[test]
fn an_old_workbook_shows_runs_whose_text_spans_two_records() {
    let font = |flags, script| {
        xls_record(0x31, &[&u16s(&[200, flags, 0, 400, script, 0, 0])[..], b"\x05\0Arial"].concat())
    };
    let style = |font| xls_record(0xE0, &u16s(&[font, 0, 0, 0, 0, 0, 0, 0, 0, 0]));
    let texts = [
        xls_record(0xFC, &[&u32s(&[1, 1])[..], &[3, 0, 0x08, 1, 0], b"10"].concat()),
        xls_record(0x3C, &[&[1][..], &utf16("9"), &u16s(&[2, 5])].concat()),
    ];
    let globals =
        [font(0, 0), font(8, 0), font(0, 0), font(0, 0), font(0, 1), style(0), style(1), texts.concat()];
    let cells = [
        xls_record(0xFD, &u16s(&[0, 0, 0, 0, 0])),
        xls_record(0x203, &[&u16s(&[0, 1, 1])[..], &40f64.to_le_bytes()].concat()),
    ];
    assert_has(&markdown(xls_of(&globals.concat(), &cells.concat()), "xls"), &["| 10⁹ | ~~40~~ |"]);
}

#[test]
fn a_pdf_shows_struck_words_and_leaves_out_unseen_ones() {
    let page = Page::default()
        .text(50, 500, "Was")
        .text(75, 500, "120.00")
        .text(112, 500, "now 90.00")
        .draw("75 503 m 106 503 l S");
    let text = markdown(pdf(&[page.draw("1 g").text(50, 400, "secret words")]), "pdf");
    assert_has(&text, &["Was ~~120.00~~ now 90.00"]);
    assert_has(&text, &["[Note:"]);
    assert_lacks(&text, &["secret"]);
    let banner = Page::default().draw("30 w 40 404 m 500 404 l S 1 g").text(50, 400, "White on a band");
    assert_has(&markdown(pdf(&[banner]), "pdf"), &["White on a band"]);
}
