use porchlight_office::{Axis, Edit, Look};
use rust_xlsxwriter::{Chart, ChartType, ConditionalFormatFormula, DataValidation, Format, Note, Sparkline};

use crate::books::*;
use crate::files::*;

fn insert(axis: Axis, before: &str, lines: &[&[&str]]) -> Edit {
    Edit::Insert { sheet: Some("Data".into()), axis, before: before.into(), lines: rows(lines) }
}

fn delete(axis: Axis, lines: &str) -> Edit {
    Edit::Delete { sheet: Some("Data".into()), axis, lines: lines.into() }
}

fn sort(range: &str, by: &str, descending: bool) -> Edit {
    Edit::Sort { sheet: Some("Data".into()), range: range.into(), by: by.into(), descending }
}

/// A list in A1:C5, with one of everything that can point at it.
fn furnished() -> Vec<u8> {
    sheet_of(&["Item|Cost|Twice", "Tea|3|=B2*2", "Jam|4|=B3*2", "Oil|1|=B4*2", "Total|=SUM(B2:B4)"], |book| {
        let sheet = book.worksheet_from_index(0).unwrap();
        let mut chart = Chart::new(ChartType::Column);
        chart.add_series().set_values("Data!$B$2:$B$4");
        sheet.insert_chart(8, 3, &chart).unwrap().merge_range(6, 0, 6, 2, "Wide", &Format::new()).unwrap();
        sheet
            .insert_note(3, 1, &Note::new("Cheap"))
            .unwrap()
            .write_url_with_text(3, 0, "internal:Data!B5", "Oil")
            .unwrap();
        sheet
            .autofilter(0, 0, 3, 2)
            .unwrap()
            .set_freeze_panes(1, 1)
            .unwrap()
            .set_column_width(1, 20)
            .unwrap();
        sheet
            .add_conditional_format(1, 1, 3, 1, &ConditionalFormatFormula::new().set_rule("=B2>$C$4"))
            .unwrap();
        sheet
            .add_data_validation(1, 0, 3, 0, &DataValidation::new().allow_list_formula("$A$2:$A$4".into()))
            .unwrap();
        sheet.add_sparkline(4, 2, &Sparkline::new().set_range("Data!B2:B4")).unwrap();
        book.add_worksheet()
            .set_name("Other")
            .unwrap()
            .write_formula(0, 0, "=Data!B4+SUM(Costs)+B4")
            .unwrap();
        book.define_name("Costs", "=Data!$B$2:$B$4").unwrap();
    })
}

#[track_caller]
fn assert_all(file: &[u8], wanted: &[&str]) {
    let all: String = parts(file).into_values().map(|part| String::from_utf8(part).unwrap()).collect();
    wanted.iter().for_each(|text| assert!(all.contains(text), "no {text} in {}", part(file, SHEET)));
}

#[test]
fn everything_follows_a_new_row() {
    let result = edited(&furnished(), &[insert(Axis::Rows, "3", &[&["Butter", "400"]])]).bytes;
    assert_eq!(
        cells(&result, "Data")[2..6],
        ["3|Butter|400|=B3*2 → 800", "4|Jam|4|=B4*2 → 8", "5|Oil|1|=B5*2 → 2", "6|Total|=SUM(B2:B5) → 408"]
    );
    assert_eq!(cells(&result, "Other"), ["1|=Data!B5+SUM(Costs)+B4 → 409"]);
    assert_all(
        &result,
        &[
            "<c:f>Data!$B$2:$B$5<",
            r#"<mergeCell ref="A8:C8""#,
            r#"<comment ref="B5""#,
            "<x:Row>4<",
            r#"ref="A5" location="Data!B6""#,
            r#"<autoFilter ref="A1:C5""#,
            r#"sqref="B2:B5""#,
            "B2&gt;$C$5",
            "$A$2:$A$5<",
            "<xm:f>Data!B2:B5</xm:f><xm:sqref>C6<",
            "<xdr:row>9<",
        ],
    );
}

#[test]
fn everything_follows_a_new_column() {
    let result = edited(&furnished(), &[insert(Axis::Columns, "B", &[&["Unit", "kg"]])]).bytes;
    assert_eq!(cells(&result, "Data")[1], "2|Tea|kg|3|=C2*2 → 6");
    assert_all(
        &result,
        &[
            "<c:f>Data!$C$2:$C$4<",
            r#"<mergeCell ref="A7:D7""#,
            r#"<comment ref="C4""#,
            "<x:Column>2<",
            r#"<autoFilter ref="A1:D4""#,
            r#"sqref="C2:C4""#,
            r#"<col min="3" max="3" width="20"#,
            "<xdr:col>4<",
            r#"name="Costs">Data!$C$2:$C$4"#,
        ],
    );
}

#[test]
fn deleting_shrinks_ranges_and_names_what_it_broke() {
    let result = edited(&furnished(), &[delete(Axis::Rows, "7, 2")]);
    assert_eq!(result.notes[0], "Deleted row 2, row 7 of “Data”, starting with “Tea”, “Wide”.");
    assert_has(&cells(&result.bytes, "Data")[3], "=SUM(B2:B3) → 5");
    assert_all(&result.bytes, &["B2&gt;$C$3", r#"sqref="B2:B3""#]);
    assert_lacks(&part(&result.bytes, SHEET), "mergeCell");

    let result = edited(&furnished(), &[delete(Axis::Rows, "4")]);
    assert_has(&result.notes[1], "now have #REF! in them: a rule or link, Other!A1.");
    assert_eq!(cells(&result.bytes, "Other"), ["1|=Data!#REF!+SUM(Costs)+B4 → #REF!"]);
    assert_lacks(
        &(part(&result.bytes, "xl/comments1.xml") + &part(&result.bytes, "xl/drawings/vmlDrawing1.vml")),
        "Cheap",
    );
    assert_lacks(&part(&result.bytes, SHEET), "hyperlink");
}

#[test]
fn inserting_and_deleting_again_changes_no_formula() {
    let file = edited(&furnished(), &[set("Data!E1", "x")]).bytes;
    for (axis, line) in
        [(Axis::Rows, "1"), (Axis::Rows, "3"), (Axis::Rows, "5"), (Axis::Columns, "A"), (Axis::Columns, "C")]
    {
        let back = edited(&file, &[insert(axis, line, &[&[]]), delete(axis, line)]).bytes;
        ["Data", "Other"].iter().for_each(|sheet| assert_eq!(cells(&back, sheet), cells(&file, sheet)));
    }
}

#[test]
fn values_just_outside_a_sum_are_pointed_out() {
    let notes =
        |before| edited(&furnished(), &[insert(Axis::Rows, before, &[&["Butter", "400"]])]).notes.join("\n");
    assert_has(&notes("2"), "are not counted there: Data!B6");
    assert_has(&notes("5"), "above the totals");
}

#[test]
fn a_table_gains_and_loses_columns() {
    let result = edited(&with_table(), &[insert(Axis::Columns, "B", &[&["Unit"], &[]])]).bytes;
    assert_all(
        &result,
        &[
            r#"ref="A1:E3""#,
            r#"count="5""#,
            r#"<tableColumn id="4" name="Unit"/><tableColumn id="5" name="Column2"/>"#,
        ],
    );
    assert_eq!(cells(&result, "Data")[0], "1|Item|Unit|Column2|Cost|Double");
    assert_all(
        &edited(&with_table(), &[delete(Axis::Columns, "C")]).bytes,
        &[r#"ref="A1:B3""#, r#"<tableColumns count="2""#],
    );
}

#[test]
fn what_cannot_follow_is_refused_by_name() {
    let with_array = book(|sheet| _ = sheet.write_array_formula(1, 3, 2, 3, "=B2:B3").unwrap());
    let with_run = sheet_of(&["1", "2"], |book| {
        _ = book.add_worksheet().set_name("Z").unwrap().write_formula(5, 5, "=SUM(Data:Z!A2)").unwrap()
    });
    for (file, edit, cause) in [
        (with_array, insert(Axis::Rows, "3", &[&[]]), "array formula in D2:D3"),
        (with_run, insert(Axis::Rows, "1", &[&[]]), "run of sheets"),
        (with_table(), delete(Axis::Rows, "1"), "header of the table"),
        (with_table(), delete(Axis::Rows, "2:3"), "every entry"),
        (with_table(), delete(Axis::Columns, "B"), "table column"),
        (book(|sheet| _ = sheet.protect()), delete(Axis::Rows, "2"), "protected"),
        (
            book(|sheet| _ = sheet.write(1_048_575, 0, 1).unwrap()),
            insert(Axis::Rows, "2", &[&[]]),
            "more than",
        ),
        (furnished(), delete(Axis::Rows, "B"), "like 5"),
        (furnished(), sort("A2:C5", "B", false), "Row 5 holds"),
        (sheet_of(&["2|=A1", "1|=B1+A2"], |_| {}), sort("A1:B2", "A", false), "builds on other rows"),
    ] {
        assert_has(&refusal(&file, edit).message, cause);
    }
}

#[test]
fn sorted_rows_take_their_formulas_comments_and_links_along() {
    let result = edited(&furnished(), &[set("Data!B3", "0.5"), sort("A2:C4", "C", false)]).bytes;
    assert_eq!(
        cells(&result, "Data")[1..4],
        ["2|Jam|0.5|=B2*2 → 1", "3|Oil|1|=B3*2 → 2", "4|Tea|3|=B4*2 → 6"]
    );
    assert_all(&result, &[r#"<comment ref="B3""#, r#"<hyperlink ref="A3""#]);

    let mixed = edited(
        &sheet_of(&["zoo|1", "|2", "Äpfel|3", "10|4", "9|5", "bee|6"], |_| {}),
        &[sort("A1:A6", "a", true)],
    );
    assert_eq!(cells(&mixed.bytes, "Data"), ["1|zoo|1", "2|bee|2", "3|Äpfel|3", "4|10|4", "5|9|5", "6||6"]);
    assert_has(&mixed.notes[1], "Column B beside the range was not sorted");
}

#[test]
fn a_sheet_is_renamed_wherever_it_is_named() {
    let result = edited(
        &furnished(),
        &[Edit::RenameSheet { sheet: Some("data".into()), name: "Q1 'costs' x".into() }],
    )
    .bytes;
    assert_eq!(cells(&result, "Other"), ["1|='Q1 ''costs'' x'!B4+SUM(Costs)+B4 → 9"]);
    assert!(
        parts(&result).iter().all(
            |(name, xml)| !String::from_utf8_lossy(xml).contains("Data!") || name.starts_with("docProps")
        )
    );
}

#[test]
fn a_range_is_filled_and_formatted() {
    let look = Look {
        number_format: Some(r#"0.0 "kg""#.into()),
        bold: Some(true),
        color: Some("red".into()),
        fill: Some("#ff0".into()),
        width: Some(30.0),
    };
    let format = |cells: &str, look: &Look| Edit::Format {
        sheet: None,
        cells: cells.into(),
        look: look.clone(),
        value: None,
    };
    let result = edited(&book(|_| {}), &[set("C2:C3", "=B2/SUM(B$2:B$3)*7"), format("C", &look)]).bytes;
    assert_has(&markdown(&result), "| 4.00 | 4.0 kg |");
    assert_all(
        &result,
        &[
            "<font><b/>",
            r#"<color rgb="FFFF0000"/>"#,
            r#"<fgColor rgb="FFFFFF00"/>"#,
            r#"<col min="3" max="3" width="30""#,
        ],
    );
    for code in ["currency", "0.00 kg", "\"0", "[Red0"] {
        assert_has(
            &refusal(&result, format("A1", &Look { number_format: Some(code.into()), ..Look::default() }))
                .message,
            "codes",
        );
    }
    for code in [
        "General",
        "#,##0.00_);[Red](#,##0.00)",
        "[$€-407] 0.00E+00",
        "d mmm yyyy h:mm AM/PM",
        "[h]:mm:ss.00",
        "@",
    ] {
        edited(&result, &[format("A1", &Look { number_format: Some(code.into()), ..Look::default() })]);
    }
}
