use porchlight_convert::Selection;

use crate::make::binary::{xls, xlsb};
use crate::make::zipped::{Zip, open_document, worksheet, xlsx};
use crate::{assert_has, assert_lacks, markdown, select};

fn cells(sheet: &str, range: &str, raw: bool) -> Selection {
    Selection::Cells { sheet: Some(sheet.into()), range: Some(range.into()), raw }
}

fn budget() -> Zip {
    let rows: &[&[&str]] = &[
        &["Costs 2026"],
        &[],
        &["Item", "Date", "Price", "Share"],
        &["Desk | oak", "46082@date", "1199@$", "0.15@%"],
        &["Two desks", "", "=C4*2→2398@$"],
    ];
    xlsx(&[("Costs", rows), (".Salaries", &[&["Secret"]])], "")
}

#[test]
fn values_keep_their_meaning_and_a_hidden_sheet_is_only_named() {
    let wanted = "\
## Costs

| | A | B | C | D |
|---|---|---|---|---|
| 1 | Costs 2026 | | | |
| 3 | Item | Date | Price | Share |
| 4 | Desk \\| oak | 2026-03-01 | $1,199.00 | 15% |
| 5 | Two desks | | $2,398.00 | |

## Salaries

[Note: This sheet is hidden and was left out. Ask for it by name to read it.]

";
    assert_eq!(markdown(budget().bytes(), "xlsx"), wanted);
}

#[test]
fn a_sheet_or_range_can_be_chosen_with_stored_values_and_formulas() {
    let read = |selection| select(budget().bytes(), "xlsx", selection);
    let raw = read(cells("costs", "C4:D5", true)).unwrap();
    assert_has(&raw.markdown, &["| | C | D |", "| 4 | 1199 | 0.15 |\n| 5 | =C4*2 → 2398 | |"]);
    assert_eq!(raw.summary.outline[0].size, Some((5, 4)));
    assert_has(&read(cells("Salaries", "", false)).unwrap().markdown, &["hidden", "Secret"]);
    assert_has(&read(cells("Income", "", false)).unwrap_err().message, &["“Costs”, “Salaries”"]);
    assert_has(&read(cells("1", "the top", false)).unwrap_err().message, &["A1:D50"]);
}

#[test]
fn results_that_await_calculation_are_not_shown_as_current() {
    let rows: &[&[&str]] = &[&["5", "=A1*2→8", "=A1*3→0", "=A1*4"]];
    let read = |settings| markdown(xlsx(&[("Sums", rows)], settings).bytes(), "xlsx");
    assert_has(
        &read(r#"<calcPr fullCalcOnLoad="1"/>"#),
        &["out of date", "| 5 | =A1*2 (was 8) | =A1*3 | =A1*4 |"],
    );
    assert_has(&read(""), &["without their results", "| 5 | 8 | 0 | =A1*4 |"]);
}

#[test]
fn a_far_off_cell_costs_one_row_and_hidden_rows_are_named() {
    let rows = r#"<row r="1" hidden="1"><c r="A1"><v>1</v></c></row><row r="1048576"><c r="XFD1048576"><v>2</v></c></row>"#;
    let text = markdown(budget().part("xl/worksheets/sheet1.xml", worksheet(rows)).bytes(), "xlsx");
    assert_has(
        &text,
        &["shown here: rows 1.", "| | A | XFD |\n|---|---|---|\n| 1 | 1 | |\n| 1048576 | | 2 |"],
    );
}

#[test]
fn binary_workbooks_show_their_number_formats() {
    for (file, extension) in [(xls(0.025), "xls"), (xlsb(0.025), "xlsb")] {
        assert_eq!(markdown(file, extension), "## Rates\n\n| | B |\n|---|---|\n| 2 | 2.50% |\n\n");
    }
}

#[test]
fn open_document_sheets_expand_repeats_and_keep_comments_apart() {
    let table = r#"<table:table table:name="Costs"><table:table-row>
        <table:table-cell table:number-columns-repeated="2" office:value-type="float" office:value="4.5"><text:p>4,50 €</text:p></table:table-cell>
        <table:table-cell><office:annotation><text:p>Check</text:p></office:annotation><text:p>Tea</text:p></table:table-cell>
        </table:table-row><table:table-row table:number-rows-repeated="1048575"><table:table-cell/></table:table-row></table:table>"#;
    let text = markdown(open_document("spreadsheet", table), "ods");
    assert_has(&text, &["| 1 | 4,50 € | 4,50 € | Tea |", "Comment on C1: Check"]);
    assert_lacks(&text, &["| 2 |"]);
}
