use rust_xlsxwriter::{Chart, ChartType, Format, Table, TableColumn, TableFunction};

use crate::books::*;
use crate::files::*;

fn appended(lines: &[&str], row: &[&str]) -> (Vec<String>, String) {
    let result = edited(&sheet_of(lines, |_| {}), &[append(&[row])]);
    (cells(&result.bytes, "Data"), result.notes.join("\n"))
}

#[test]
fn an_entry_goes_above_the_total_and_into_its_sum_and_chart() {
    let file = book(|sheet| {
        sheet
            .write_with_format(3, 0, "Total", &Format::new().set_bold())
            .unwrap()
            .write_formula(3, 1, "=SUM(B2:B3)")
            .unwrap();
        let mut chart = Chart::new(ChartType::Column);
        chart.add_series().set_categories("Data!$A$2:$A$3").set_values("Data!$B$2:$B$3");
        sheet.insert_chart(5, 0, &chart).unwrap();
    });
    let result = edited(&file, &[append(&[&["Jam", "1200"]])]);
    assert_eq!(cells(&result.bytes, "Data")[3..], ["4|Jam|1200", "5|Total|=SUM(B2:B4) → 1207"]);
    assert_has(&markdown(&result.bytes), "| Jam | 1,200.00 |");
    assert_has(&part(&result.bytes, "xl/charts/chart1.xml"), "Data!$A$2:$A$4");
    assert_has(&part(&result.bytes, "xl/drawings/drawing1.xml"), "<xdr:row>6</xdr:row>");
    assert_eq!(result.notes[0], "Added row 4 to “Data”, above the totals, which are now in row 5.");
}

#[test]
fn a_tables_totals_row_stays_last_and_its_record_follows_edits() {
    let file = book(|sheet| {
        let columns = [
            TableColumn::new().set_header("Item").set_total_label("Total"),
            TableColumn::new().set_header("Cost").set_total_function(TableFunction::Sum),
        ];
        sheet
            .add_table(0, 0, 3, 1, &Table::new().set_name("T").set_total_row(true).set_columns(&columns))
            .unwrap();
    });
    let result = edited(&file, &[append(&[&["Tape", "5"]])]).bytes;
    assert_has(&cells(&result, "Data")[4], "→ 12");
    [r#" ref="A1:B5""#, r#"<autoFilter ref="A1:B4""#]
        .iter()
        .for_each(|range| assert_has(&part(&result, TABLE), range));

    let record = |edits: &[_]| part(&edited(&file, edits).bytes, TABLE);
    assert_has(&record(&[set("A4", "All")]), r#"totalsRowLabel="All""#);
    assert_has(&record(&[set("B4", "=SUBTOTAL(104,T[Cost])")]), r#"totalsRowFunction="max""#);
    assert_has(&record(&[set("B4", "=B2*2")]), r#"totalsRowFunction="custom"><totalsRowFormula>B2*2<"#);
    assert_lacks(&record(&[set("B4", "")]), "totalsRowFunction");
}

#[test]
fn an_invoices_spare_rows_are_used_before_any_is_inserted() {
    let invoice = [
        "Item|Qty|Price|Sum",
        "Tea|2|3|=B2*C2",
        "|||=B3*C3",
        "||Net|=SUM(D2:D3)",
        "||Shipping|4",
        "||Total|=SUM(D4:D5)",
    ];
    let result =
        edited(&sheet_of(&invoice, |_| {}), &[append(&[&["Jam", "1", "5"], &["Oil", "2", "1"]])]).bytes;
    assert_eq!(
        cells(&result, "Data")[2..],
        [
            "3|Jam|1|5|=B3*C3 → 5",
            "4|Oil|2|1|=B4*C4 → 2",
            "5|||Net|=SUM(D2:D4) → 13",
            "6|||Shipping|4",
            "7|||Total|=SUM(D5:D6) → 17"
        ]
    );
}

#[test]
fn running_totals_go_on_and_sums_elsewhere_grow() {
    let (rows, notes) = appended(
        &[
            "Item|Cost|So far||=SUM(B2:B4)",
            "a|1|=SUM(B$2:B2)||=SUM(B3:B4)",
            "b|2|=SUM(B$2:B3)",
            "c|4|=SUM(B$2:B4)",
        ],
        &["d", "8"],
    );
    assert_has(&rows[0], "=SUM(B2:B5) → 15");
    assert_eq!(rows[3..], ["4|c|4|=SUM(B$2:B4) → 7", "5|d|8|=SUM(B$2:B5) → 15"]);
    assert_has(
        &notes,
        "extended to the new entry: E1.\nThese were left as they are, and do not read the new entry: E2.",
    );
}

#[test]
fn the_place_is_found_among_remarks_margins_and_subtotals() {
    assert_eq!(
        appended(&["Item|Cost", "a|1", "", "Prices without tax"], &["b", "2"]).0[2..],
        ["3|b|2", "5|Prices without tax"]
    );
    assert_has(&appended(&["Title", "|Item|Cost", "|a|1"], &["b", "2"]).1, "B4: (empty) → “b”");

    let (rows, notes) =
        appended(&["Day|Item|Cost", "1|a|1", "2|b|2", "|May|=SUM(C2:C3)", "3|c|4"], &["4", "d", "8"]);
    assert_eq!(rows[5], "6|4|d|8");
    assert_has(&notes, "below the totals in row 4, and not in them");

    let (rows, notes) = appended(&["Item|Cost", "a|1", "b|2", "Total|3"], &["c", "4"]);
    assert_eq!(rows[3..], ["4|c|4", "5|Total|3"]);
    assert_has(&notes, "do not count the new entry");
}

#[test]
fn a_closing_balance_follows_and_a_sum_of_single_cells_is_named() {
    let ledger = [
        "Item|Cost|Balance|Fee",
        "a|10|=B2|1",
        "b|20|=C2+B3|2",
        "c|30|=C3+B4|3",
        "Closing balance||=C4|=D2+D3+D4",
    ];
    let (rows, notes) = appended(&ledger, &["d", "5", "", "4"]);
    assert_eq!(rows[4..], ["5|d|5|=C4+B5 → 65|4", "6|Closing balance||=C5 → 65|=D2+D3+D4 → 6"]);
    assert_has(&notes, "do not read the new entry: D6.");
}

#[test]
fn only_a_columns_pattern_is_carried_on_and_paired_ranges_stay_paired() {
    let list = [
        "Month|Net|Tax|Quarter||1|=SUMPRODUCT(B2:B4,F1:F3)",
        "Jan|10|=B2*0.2|||1",
        "Feb|20|=B3*0.2|||1",
        "Mar|30|=B4*0.05|=SUM(B2:B4)",
    ];
    let (rows, notes) = appended(&list, &["Apr", "40"]);
    assert_eq!(rows[4], "5|Apr|40|=B5*0.2 → 8");
    assert_has(&rows[0], "=SUMPRODUCT(B2:B4,F1:F3) → 60");
    assert_has(&notes, "do not read the new entry: G1.");
    assert_has(&appended(&list, &["Apr", "1.234,5"]).1, "text, which sums do not count");
}
