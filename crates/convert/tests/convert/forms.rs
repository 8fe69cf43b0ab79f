//! Tick boxes, drop-downs and fields of every generation, and what a document holds besides its text.

use lopdf::{Object, dictionary};

use crate::make::binary::{u16s, xls_of, xls_record};
use crate::make::pdf::{Page, pdf};
use crate::make::zipped::{docx, open_document, paragraph, xlsx, xml};
use crate::{assert_has, assert_lacks, markdown};

#[test]
fn words_old_form_fields_show_their_answers() {
    let field = |data: &str, code: &str| {
        format!(
            r#"<w:r><w:fldChar w:fldCharType="begin"><w:ffData>{data}</w:ffData></w:fldChar></w:r>
            <w:r><w:instrText>{code}</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>"#
        )
    };
    let list = r#"<w:ddList><w:result w:val="1"/><w:listEntry w:val="Weekly"/><w:listEntry w:val="Monthly"/></w:ddList>"#;
    let fields = [
        field(r#"<w:checkBox><w:default w:val="0"/><w:checked/></w:checkBox>"#, "FORMCHECKBOX"),
        field(r#"<w:checkBox><w:default w:val="0"/></w:checkBox>"#, "FORMCHECKBOX"),
        field(list, "FORMDROPDOWN"),
    ];
    let text = markdown(docx(&format!("<w:p>{}</w:p>", fields.concat())).bytes(), "docx");
    assert_has(&text, &["☒", "☐", "Monthly"]);
    assert_lacks(&text, &["Weekly"]);

    let file = r"{\rtf1 {\field{\*\fldinst FORMCHECKBOX {\*\formfield{\fftype1\ffres1\ffdefres0}}}{\fldrslt }} Yes\par}";
    assert_has(&markdown(file, "rtf"), &["☒", "Yes"]);
}

#[test]
fn a_part_kept_as_a_file_of_its_own_is_read_in_its_place_or_named() {
    let body = format!(
        r#"{}<w:altChunk r:id="body.html"/>{}<w:altChunk r:id="gone"/>"#,
        paragraph("Dear member,"),
        paragraph("Regards")
    );
    let file = docx(&body)
        .links("word/document.xml", &[("aFChunk", "body.html")])
        .part("word/body.html", "<html><p>It rises to 412.60.");
    assert_has(
        &markdown(file.bytes(), "docx"),
        &["Dear member,", "It rises to 412.60.", "Regards", "which is not read"],
    );
}

#[test]
fn a_page_shows_what_is_ticked_and_chosen() {
    let page = "<html><input type=checkbox checked>Tea <input type=checkbox>Milk <input type=radio checked>Card
        <select><option>One<option selected>Two</select><select><option>First<option>Second</select><input value=Ada>";
    assert_eq!(markdown(page, "html").trim(), "☒ Tea ☐ Milk ◉ Card Two First Ada");
}

#[test]
fn a_workbook_shows_its_controls_and_what_is_printed_on_each_page() {
    let control = |kind: &str, row: u32, label: &str, state: &str| {
        let anchor = format!("<x:Anchor>1, 0, {}, 18, 2, 0, {}, 2</x:Anchor>", row - 1, row + 1);
        format!(
            r#"<v:shape><v:textbox><div>{label}<br></div></v:textbox><x:ClientData ObjectType="{kind}">{anchor}{state}</x:ClientData></v:shape>"#
        )
    };
    let shapes = [
        control("Checkbox", 1, "Consent", "<x:Checked>1</x:Checked>"),
        control("Drop", 2, "", "<x:FmlaRange>$A$1:$A$2</x:FmlaRange><x:Sel>2</x:Sel>"),
    ];
    let cell = |text| format!(r#"<row><c t="inlineStr"><is><t>{text}</t></is></c></row>"#);
    let margins = "<headerFooter><oddHeader>&amp;L&amp;B&amp;12Draft, R&amp;&amp;D&amp;RPage &amp;P</oddHeader></headerFooter>";
    let file = xlsx(&[("S", &[])], "")
        .part(
            "xl/worksheets/sheet1.xml",
            xml(
                "worksheet",
                &format!("<sheetData>{}{}</sheetData>{margins}", cell("Weekly"), cell("Monthly")),
            ),
        )
        .links("xl/worksheets/sheet1.xml", &[("vmlDrawing", "shapes.vml")])
        .part(
            "xl/worksheets/shapes.vml",
            format!(r#"<xml xmlns:v="v" xmlns:x="x">{}</xml>"#, shapes.concat()),
        );
    assert_has(
        &markdown(file.bytes(), "xlsx"),
        &["over B2: ☒ Consent", "over B3: Monthly", "Page header: Draft, R&D\n"],
    );
}

#[test]
fn older_and_open_workbooks_show_their_tick_boxes() {
    let records = [
        xls_record(0xEC, &u16s(&[0, 0xF010, 18, 0, 0, 2, 0, 4, 0, 3, 0, 5, 0])),
        xls_record(0x5D, &u16s(&[0x15, 18, 0x0B, 1, 0, 0, 0, 0, 0, 0, 0, 0x12, 8, 1, 0, 0, 0, 0, 0])),
        xls_record(0x1B6, &u16s(&[0, 0, 0, 0, 0, 7, 0, 0, 0])),
        xls_record(0x3C, b"\0Consent"),
    ];
    assert_has(&markdown(xls_of(&[], &records.concat()), "xls"), &["over C5: ☒ Consent"]);

    let table = r#"<table:table table:name="S"><office:forms><form:form><form:checkbox form:id="c1" form:label="Consent" form:current-state="checked"/>
        </form:form></office:forms><table:table-row><table:table-cell><draw:control draw:control="c1"/></table:table-cell></table:table-row></table:table>"#;
    assert_has(&markdown(open_document("spreadsheet", table), "ods"), &["over A1: ☒ Consent"]);
}

#[test]
fn a_pdf_form_lists_empty_fields_and_their_choices() {
    let choices: Vec<Object> = ["Weekly", "Monthly"].map(Object::string_literal).into();
    let field = |kind: &str, name: &str| dictionary! { "Subtype" => "Widget", "FT" => kind, "T" => Object::string_literal(name) };
    let mut list = field("Ch", "Period");
    list.set("Opt", choices);
    let form = Page::default()
        .text(50, 700, "Name:")
        .annotated(150, 696, field("Tx", "Name"))
        .annotated(150, 600, list);
    assert_has(
        &markdown(pdf(&[form]), "pdf"),
        &["Name", "(empty)", "Period", "(empty) (choices: Weekly; Monthly)"],
    );
}
