use porchlight_office::{Cell, Edit, ErrorKind};
use rust_xlsxwriter::{Chart, ChartType, Format};

use crate::books::*;
use crate::files::*;

#[test]
fn one_cell_changes_and_the_chart_macros_and_styles_stay() {
    let file = book(|sheet| {
        let mut chart = Chart::new(ChartType::Column);
        chart.add_series().set_values("Data!$B$2:$B$3");
        sheet.insert_chart(0, 3, &chart).unwrap();
    });
    let file = with_part(&file, "xl/vbaProject.bin", [0xD0, 0xCF, 0, 1]);
    let result = edited(&file, &[set("b2", "1250.5")]);
    assert_eq!(changed_parts(&file, &result.bytes), [SHEET]);
    assert_has(&markdown(&result.bytes), "1,250.50");
    assert_eq!(result.notes, ["Set B2 in “Data”.", "Changed in “Data”:\nB2: 3.00 → 1,250.50"]);
}

#[test]
fn cells_land_in_order_among_those_that_are_there() {
    let file = with_rows(
        r#"<row><c><v>1</v></c><c><v>2</v></c></row><row r="3" spans="3:3"><c r="C3"><v>3</v></c></row><row r="4"/>"#,
    );
    let edits = ["A9", "D3", "A3", "B3", "A2", "B4", "A4", "B1"].map(|address| set(address, "7"));
    let xml = sheet_after(&file, &edits);
    let order: Vec<&str> = xml.split("<c r=\"").skip(1).map(|rest| &rest[..2]).collect();
    assert_eq!(order, ["B1", "A2", "A3", "B3", "C3", "D3", "A4", "B4", "A9"]);
    assert_lacks(&xml, "<v>2</v>");
}

#[test]
fn values_are_typed_and_never_become_formulas() {
    let text = Edit::SetCell {
        sheet: Some("data".into()),
        cell: "C1".into(),
        value: Cell::Typed("=1+1 <b> _x0041_".into()),
    };
    let result = edited(
        &book(|_| {}),
        &[text, set("C2", "007"), set("C3", "2024-02-29"), set("Data!D2", "15%"), set("A2", "")],
    )
    .bytes;
    assert_lacks(&part(&result, SHEET), "<f>");
    assert_has(&part(&result, SHEET), "<v>45351</v>");
    assert_has(&part(&result, SHEET), r#"<c r="A2"></c>"#);
    [r"=1+1 \<b> _x0041_", "007", "2024-02-29", "15%"]
        .iter()
        .for_each(|shown| assert_has(&markdown(&result), shown));
}

#[test]
fn a_cells_own_format_decides() {
    let file = book(|sheet| {
        sheet.write_blank(0, 2, &Format::new().set_num_format("@")).unwrap();
        sheet.set_column_format(3, &Format::new().set_num_format("dd.mm.yyyy")).unwrap();
    });
    let result = edited(&file, &[set("C1", "12"), set("D7", "2024-02-29")]).bytes;
    assert_has(&part(&result, SHEET), ">12</t>");
    assert_has(&markdown(&result), "29.02.2024");
    assert_eq!(part(&result, STYLES), part(&file, STYLES));
}

#[test]
fn dates_follow_the_1904_system() {
    let file = amended(&book(|_| {}), BOOK, "<workbookPr ", r#"<workbookPr date1904="1" "#);
    assert_has(&markdown(&edited(&file, &[set("C1", "2024-02-29")]).bytes), "2024-02-29");
}

#[test]
fn replacing_the_first_of_a_filled_formula_keeps_the_rest_and_drops_the_calculation_chain() {
    let file = with_rows(
        r#"<row r="1"><c r="B1"><f t="shared" ref="B1:B2" si="0">A1*$A$1+LOG10(C$1)&amp;"A1"</f><v>1</v></c></row><row r="2"><c r="B2"><f t="shared" si="0"/><v>2</v></c></row>"#,
    );
    let link =
        format!(r#"<Relationship Id="c" Type="{LINKS}/calcChain" Target="calcChain.xml"/></Relationships>"#);
    let file = with_part(
        &amended(&file, "xl/_rels/workbook.xml.rels", "</Relationships>", &link),
        "xl/calcChain.xml",
        "<calcChain/>",
    );
    let result = edited(&file, &[set("B1", "9")]).bytes;
    assert_has(&part(&result, SHEET), "<f>A2*$A$1+LOG10(C$1)&amp;&quot;A1&quot;</f>");
    assert!(!parts(&result).contains_key("xl/calcChain.xml"));
    assert_lacks(&part(&result, "xl/_rels/workbook.xml.rels"), "calcChain");
    assert_lacks(&sheet_after(&file, &[set("A2", "9")]), "<v>2</v>");
}

#[test]
fn formulas_are_stored_as_excel_spells_them() {
    let stored = [
        ("=textjoin(\"; \",TRUE,A2:A3)", "_xlfn.TEXTJOIN(\"; \",TRUE,A2:A3)"),
        ("=T[@Cost]*-1.5E+3%", "T[[#This Row],[Cost]]*-1.5E+3%"),
        ("=IF(B2<>1,,SUM({1,2;3,4}))>=NOW()", "IF(B2&lt;&gt;1,,SUM({1,2;3,4}))&gt;=NOW()"),
        ("=IFERROR('Data'!A1,#N/A)&\"(\"", "IFERROR('Data'!A1,#N/A)&amp;\"(\""),
    ];
    for (typed, formula) in stored {
        assert_has(&sheet_after(&with_table(), &[set("E2", typed)]), &format!("<f>{formula}</f>"));
    }
}

#[test]
fn formulas_that_would_break_the_file_or_reach_outside_are_refused() {
    let refused = [
        ("=SUM(A1", "pair"),
        ("=\"a", "pair"),
        ("=SUM(A1;A2)", "semicolon"),
        ("=A1+", "lacks"),
        ("=", "lacks"),
        ("=two words", "lacks"),
        ("=1,5*A1", "comma"),
        ("=[@Cost]", "table's name"),
        ("=LET(x,1,x)", "LET"),
        ("='It''s (gone'!A1", "not there"),
        ("=SUMME(A1:A2)", "not one of Excel's"),
        ("=ROUND(A1)", "gives ROUND 1 argument"),
        ("=IF(A1,TODAY(1))", "gives TODAY 1 argument"),
        ("=Missing[Cost]", "workbook lacks"),
        ("=[1]Data!A1", "another workbook"),
        ("=webservice(A1)", "network"),
        ("=app|x!A1", "sign"),
    ];
    refused
        .iter()
        .for_each(|(typed, cause)| assert_has(&refusal(&book(|_| {}), set("C1", typed)).message, cause));
}

#[test]
fn cells_that_excel_guards_are_refused() {
    let file = book(|sheet| {
        sheet
            .merge_range(5, 0, 5, 1, "Wide", &Format::new())
            .unwrap()
            .write_array_formula(0, 3, 1, 3, "=B2:B3")
            .unwrap();
    });
    assert_has(&refusal(&file, set("B6", "x")).message, "Set A6 instead");
    assert_has(&refusal(&file, set("D2", "x")).message, "array formula in D1:D2");
    ["A0", "XFE1", "A1048577", "A1:", ""]
        .iter()
        .for_each(|bad| assert_has(&refusal(&file, set(bad, "x")).message, "like B7"));
    let protected = book(|sheet| {
        sheet.protect().write_blank(0, 2, &Format::new().set_unlocked()).unwrap();
    });
    assert_has(&refusal(&protected, set("A1", "x")).message, "protected");
    assert_has(&refusal(&protected, replace("Item", "x")).message, "1 in protected cells");
    assert_has(&markdown(&edited(&protected, &[set("C1", "allowed")]).bytes), "allowed");
}

#[test]
fn appended_rows_take_the_style_above_and_grow_the_table() {
    let result = edited(&with_table(), &[append(&[&["Jam", "5"], &["Oil", "1200"]])]);
    assert_has(&markdown(&result.bytes), "1,200.00");
    assert_eq!(part(&result.bytes, TABLE).matches(r#"ref="A1:C5""#).count(), 2);
    assert_has(&part(&result.bytes, SHEET), r#"<c r="C5"><f>T[[#This Row],Cost]*2</f><v>2400</v></c>"#);
    assert_eq!(result.notes[0], "Added rows 4 to 5 to “Data”.");
}

#[test]
fn rows_go_under_the_last_value_and_filters_grow() {
    let file = book(|sheet| {
        sheet.autofilter(0, 0, 2, 1).unwrap().write_blank(50, 0, &Format::new().set_bold()).unwrap();
    });
    let xml = sheet_after(&file, &[set("A4", "Set first"), append(&[&["Jam"]])]);
    assert_has(&xml, r#"<c r="A5" t="inlineStr">"#);
    assert_has(&sheet_after(&file, &[append(&[&["Jam"]])]), r#"<autoFilter ref="A1:B4"/>"#);
}

#[test]
fn a_tables_column_is_renamed_with_its_header_unless_formulas_name_it() {
    assert_has(&part(&edited(&with_table(), &[set("A1", "2024")]).bytes, TABLE), r#"name="2024""#);
    assert_has(&part(&edited(&with_table(), &[replace("Item", "Thing")]).bytes, TABLE), r#"name="Thing""#);
    assert_has(&refusal(&with_table(), set("A1", "cost")).message, "same name");
    assert_has(&refusal(&with_table(), set("B1", "Price")).message, "formulas refer to");
}

#[test]
fn a_sheet_is_added_and_can_be_used_in_the_same_call() {
    let add = |name: &str| Edit::AddSheet {
        name: name.into(),
        rows: rows(&[&["When", "Sum"], &["2024-02-29", "=SUM(Data!B:B)"]]),
    };
    let file = book(|_| {});
    let result = edited(&file, &[add("R&D"), set("R&D!C1", "More")]).bytes;
    ["R&D", "2024-02-29 | 7", "More"].iter().for_each(|shown| assert_has(&markdown(&result), shown));
    assert_eq!(part(&result, SHEET), part(&file, SHEET));
    assert_has(&part(&result, STYLES), "<font><b/>");
    assert_eq!(refusal(&result, set("A1", "x")).excerpt.unwrap(), "Sheets: “Data”, “R&D”");
    ["data", "a/b", ""]
        .iter()
        .for_each(|name| assert_eq!(refusal(&file, add(name)).kind, ErrorKind::Invalid));
}

#[test]
fn a_workbook_with_prefixes_and_without_styles_takes_a_date() {
    let namespace = r#"xmlns:x="http://schemas.openxmlformats.org/spreadsheetml/2006/main""#;
    let content = [
        (
            BOOK,
            format!(
                r#"<x:workbook {namespace} xmlns:r="{LINKS}"><x:sheets><x:sheet name="S" sheetId="1" r:id="rId0"/></x:sheets></x:workbook>"#
            ),
        ),
        ("xl/_rels/workbook.xml.rels", links(&[("worksheet", "/xl/worksheets/sheet1.xml")])),
        (SHEET, format!("<x:worksheet {namespace}><x:sheetData/></x:worksheet>")),
    ];
    let file = package(BOOK, content.map(|(name, xml)| (name.to_owned(), xml)).into());
    assert_has(&markdown(&edited(&file, &[append(&[&["2024-02-29"]])]).bytes), "2024-02-29");
}

#[test]
fn text_is_replaced_cell_by_cell_and_keeps_its_runs() {
    let file = book(|sheet| {
        sheet
            .write_rich_string(
                3,
                0,
                &[(&Format::new().set_bold(), "Te"), (&Format::new().set_italic(), "a pot")],
            )
            .unwrap();
        sheet.write(4, 0, "Tea").unwrap().write_formula(5, 0, "=COUNTIF(A2:A5,\"Tea\")").unwrap();
    });
    assert_eq!(refusal(&file, replace("Tea", "x")).kind, ErrorKind::SeveralMatches);
    let result = edited(&file, &[replace_all("Tea", "Coffee")]);
    assert_eq!(
        result.notes[..2],
        ["Replaced 4 in the sheet “Data”.", "Left alone: 1 in formulas (set those by cell)."]
    );
    assert_has(&markdown(&result.bytes), "Coffee pot");
    assert_has(&part(&result.bytes, SHEET), "<r><rPr><b/>");
    assert_eq!(changed_parts(&file, &result.bytes), [BOOK, SHEET]);
}

#[test]
fn rows_without_numbers_are_counted_on_from_the_last_that_has_one() {
    let row = |text| format!(r#"<row><c t="inlineStr"><is><t>{text}</t></is></c></row>"#);
    let file = with_rows(&format!(r#"{}<row r="5"/>{}"#, row("a"), ["b", "c", "d", "e"].map(row).concat()));
    let result = edited(&file, &[replace("d", "x"), append(&[&["y"]])]);
    assert_has(&part(&result.bytes, SHEET), r#"<c r="A8" t="inlineStr"><is><t xml:space="preserve">x<"#);
    assert_eq!(result.notes[1], "Edit 2: Added row 10 to “Data”.");
}
