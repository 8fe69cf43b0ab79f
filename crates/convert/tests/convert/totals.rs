use porchlight_convert::{Error, Figures, SummaryRequest, Totals, summarize};

use crate::make::zipped::{docx, open_document, xlsx};
use crate::{assert_has, request};

fn total(file: impl AsRef<[u8]>, column: &str, group_by: Option<&str>) -> Result<Totals, Error> {
    let wanted = SummaryRequest { column: column.into(), group_by: group_by.map(String::from), sheet: None };
    summarize(file.as_ref(), &request("csv"), &wanted)
}

/// Totals cells as typed under "Amount" in a file with tabs, which says nothing about decimal marks.
fn typed(cells: &[&str]) -> Result<Totals, Error> {
    let rows: String = cells.iter().map(|cell| format!("Item\t{cell}\n")).collect();
    total(format!("Name\tAmount\n{rows}"), "Amount", None)
}

#[track_caller]
fn sum(totals: Result<Totals, Error>) -> String {
    totals.unwrap().figures.sum.to_string()
}

/// The count, sum, mean, minimum and maximum.
fn spell(figures: &Figures) -> String {
    let [mean, min, max] = [figures.mean, figures.min, figures.max].map(Option::unwrap);
    format!("{} {} {mean} {min} {max}", figures.count, figures.sum)
}

#[test]
fn numbers_are_read_as_people_type_them() {
    for (text, number) in [
        ("1.234,50", "1234.50"),
        ("$1,199.00", "1199.00"),
        ("(45)", "-45"),
        ("($4.50)", "-4.50"),
        ("−1 234,5 €", "-1234.5"),
        ("45.10-", "-45.10"),
        ("CHF 1'200.–", "1200"),
        ("12,-", "12"),
        ("Rs.1,23,456", "123456"),
        ("1.234.567", "1234567"),
        ("0,125", "0.125"),
        (".5", "0.5"),
        ("12.5 %", "0.125"),
        ("1.5E+3", "1500"),
        ("１２．５", "12.5"),
    ] {
        assert_eq!(sum(typed(&[text])), number, "{text}");
    }
}

#[test]
fn what_is_not_a_number_is_left_out_and_named() {
    let texts =
        ["n/a", "2026-03-01", "01.02.2026", "10:30", "3-4", "5 k", "Q1", "1,2,3", "NaN", "#REF!", "(4"];
    let totals = typed(&texts).unwrap();
    assert_eq!((totals.figures.count, totals.figures.mean, totals.left_out.text.count), (0, None, 11));
    assert_eq!(totals.left_out.text.examples[0], "B2 “n/a”");
}

#[test]
fn an_ambiguous_number_follows_its_column_or_is_named() {
    assert_eq!(sum(typed(&["1.234", "0,50"])), "1234.50");
    assert_eq!(sum(typed(&["1.234", "0.50"])), "1.734");
    assert_has(
        &typed(&["1.234", "2"]).unwrap_err().message,
        &["“1.234” in B2 is ambiguous", "3.234", "1236"],
    );
    assert_has(&typed(&["1.234", "0,50", "0.50"]).unwrap_err().message, &["ambiguous"]);

    let by_neighbours = total("Units;Price\n1.234;0,50\n", "Units", None).unwrap();
    assert_eq!(by_neighbours.figures.sum.to_string(), "1234");
    assert_has(&by_neighbours.notes[0], &["follow a comma", "the sum is 1.234"]);
}

#[test]
fn a_workbook_is_totalled_by_group_under_its_title() {
    let rows: &[&[&str]] = &[
        &["Amount"],
        &[],
        &["Region", "Amount"],
        &["North", "0.1@$"],
        &["north", "=0.3-0.1→0.19999999999999998@$"],
        &["South", "(45)"],
        &["", "10"],
        &["South", "pending"],
        &["South", "=B4*2"],
        &["", "=SUM(B4:B9)→10.3"],
    ];
    let file = xlsx(&[("Cover", &[&["Sales"]]), ("March", rows), ("April", rows)], "").bytes();
    let totals = total(file, "amount", Some("Region")).unwrap();
    assert_eq!((totals.sheet.as_deref(), totals.header_row), (Some("March"), Some(3)));
    assert_eq!(spell(&totals.figures), "4 -34.70 -8.675 -45 10");
    let groups: Vec<_> =
        totals.groups.iter().map(|group| format!("{} {}", group.name, group.figures.sum)).collect();
    assert_eq!(groups, ["North 0.30", "South -45", "(blank) 10"]);
    assert_eq!(totals.left_out.text.examples, ["B8 “pending”"]);
    assert_eq!(totals.left_out.uncalculated_formulas.examples, ["B9 “=B4*2”"]);
    assert_eq!(totals.left_out.total_rows.examples, ["B10 “10.3”"]);
    assert_has(&totals.notes[0], &["not counted: “April”"]);
}

#[test]
fn total_rows_are_left_out_but_a_shop_called_total_is_not() {
    let file = "Shop,Kind,Amount\nTotal,Fuel,40\nTotal Wine,Drink,40\nNorth total,,80\nBakery,Food,5\nKiosk,Food,7\n,,12\nGrand Total:,,92\n";
    let totals = total(file, "Amount", None).unwrap();
    assert_eq!(spell(&totals.figures), "4 92 23 5 40");
    assert_eq!(totals.left_out.total_rows.examples, ["C4 “80”", "C7 “12”", "C8 “92”"]);
    assert_eq!(sum(total("Amount\n1\n2\n3\n", "Amount", None)), "6");
}

#[test]
fn stored_numbers_count_rather_than_rounded_ones() {
    let cell = |content: &str| {
        format!("<table:table-row><table:table-cell {content}</text:p></table:table-cell></table:table-row>")
    };
    let rows = cell("><text:p>Amount") + &cell(r#"office:value="1234.4"><text:p>1.234 €"#);
    let file = open_document("spreadsheet", &format!(r#"<table:table table:name="A">{rows}</table:table>"#));
    assert_eq!(sum(total(file, "Amount", None)), "1234.4");
}

#[test]
fn merged_labels_are_filled_down_and_merged_amounts_count_once() {
    let rows: &[&[&str]] =
        &[&["Kind", "Amount", "Fee"], &["Food", "10", "1"], &["", "55"], &["Car", "60", "2"], &["", "200"]];
    let merges = r#"</sheetData><mergeCells><mergeCell ref="A2:A3"/><mergeCell ref="A4:A5"/><mergeCell ref="C2:C3"/></mergeCells>"#;
    let file = xlsx(&[("A", rows)], "").amended("xl/worksheets/sheet1.xml", "</sheetData>", merges).bytes();
    let groups = total(&file, "Amount", Some("Kind")).unwrap().groups;
    assert_eq!(
        groups.iter().map(|group| format!("{} {}", group.name, group.figures.sum)).collect::<Vec<_>>(),
        ["Food 65", "Car 260"]
    );
    assert_eq!(sum(total(&file, "Fee", None)), "3");
}

#[test]
fn doubtful_figures_come_with_a_note() {
    let stale = xlsx(&[("A", &[&["Amount"], &["=4*2→8"]])], r#"<calcPr fullCalcOnLoad="1"/>"#).bytes();
    assert_has(&total(stale, "Amount", None).unwrap().notes[0], &["out of date", "A2"]);
    assert_has(&typed(&["$5", "5 €"]).unwrap().notes[0], &["different currencies ($, €)"]);
    assert_has(
        &total("Name,Amount\nDesk,1,199.00\n", "Amount", None).unwrap().notes[0],
        &["unquoted comma", "row 2"],
    );
}

#[test]
fn a_column_is_found_by_name_or_letter_or_the_columns_are_listed() {
    let file = "Sales\n\nName,Amount (EUR),Tax,Tax\nDesk,10,1,2\n";
    assert_eq!(sum(total(file, "amount", None)), "10");
    assert_eq!(sum(total(file, "D", None)), "2");
    assert_eq!(sum(total("Anna;12,50\nBen;1\n", "B", None)), "13.50");
    assert_has(
        &total(file, "Sum", None).unwrap_err().message,
        &["no column “Sum”", "Row 3", "“Name” (A), “Amount (EUR)” (B)"],
    );
    assert_has(&total(file, "Amount", Some("Region")).unwrap_err().message, &["no column “Region”"]);
    assert_has(&total(file, "Tax", None).unwrap_err().message, &["More than one", "(C)", "(D)"]);
    assert_has(&total(docx("").bytes(), "Tax", None).unwrap_err().message, &["Only spreadsheets"]);
}

#[test]
fn files_merge_exactly_after_crossing_as_json() {
    let files = ["North,9007199254740993.01\nSouth,0.10\nSouth,?", "south,0.20"].map(|rows| {
        let totals = total(format!("Region,Amount\n{rows}\n"), "Amount", Some("Region")).unwrap();
        serde_json::from_value::<Totals>(serde_json::to_value(totals).unwrap()).unwrap()
    });
    let overall = Totals::merge(&files).unwrap();
    assert_eq!(
        spell(&overall.figures),
        "3 9007199254740993.31 3002399751580331.103333 0.10 9007199254740993.01"
    );
    assert_eq!(serde_json::to_value(&overall).unwrap()["groups"][1]["figures"]["sum"], "0.30");
    assert_eq!(overall.left_out.text.count, 1);
    assert_has(&typed(&["99999999999999999999"; 2]).unwrap_err().message, &["20 digits"]);
}
