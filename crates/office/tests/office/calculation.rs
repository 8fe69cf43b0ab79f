use porchlight_office::{Making, NewKind, make};
use rust_xlsxwriter::{Formula, Workbook};

use crate::books::*;
use crate::files::*;

/// As Excel saves it: with a result for each formula, and not marked for recalculation.
fn saved(formulas: &[(&str, &str)]) -> Vec<u8> {
    let file = book(|sheet| {
        for (row, (formula, result)) in (0..).zip(formulas) {
            sheet.write_formula(row, 2, Formula::new(formula).set_result(*result)).unwrap();
        }
    });
    amended(&file, BOOK, r#" fullCalcOnLoad="1""#, "")
}

fn results(file: &[u8]) -> Vec<String> {
    cells(file, "Data")
        .iter()
        .filter_map(|row| row.rsplit_once("|="))
        .map(|(_, cell)| cell.split_once(" → ").map_or("none", |cell| cell.1).to_owned())
        .collect()
}

#[test]
fn results_follow_an_edit_and_are_reported_as_the_sheet_shows_them() {
    let file = saved(&[("=SUM(B2:B3)", "7"), ("=C1*2", "14"), ("=LEN(A2)", "3")]);
    let result = edited(&file, &[set("B2", "1000")]);
    assert_eq!(
        result.notes[1..],
        [
            "Changed in “Data”:\nB2: 3.00 → 1,000.00",
            "Recalculated in “Data”:\nC1: 7 → 1004 (Cost)\nC2: 14 → 2008 (Tea)"
        ]
    );
    assert_has(&markdown(&result.bytes), "| 2008 |");
    assert_lacks(&markdown(&result.bytes), "Note");
}

#[test]
fn a_formula_that_the_library_got_wrong_before_is_left_out_for_good() {
    let file = saved(&[("=ROUND(B2,1)", "99"), ("=SUM(C1:C1)", "99"), ("=SUM(B2:B3)", "7")]);
    let first = edited(&file, &[set("B2", "5")]);
    assert_eq!(results(&first.bytes), ["none", "none", "9"]);
    assert_has(first.notes.last().unwrap(), "2 formulas will be calculated only when");
    assert_has(
        first.notes.last().unwrap(),
        "C1: cannot be calculated reliably here\nC2: reads a result that is in doubt",
    );
    assert_has(&part(&first.bytes, BOOK), r#"fullCalcOnLoad="1""#);

    let second = edited(&first.bytes, &[set("B2", "6")]).bytes;
    assert_eq!(results(&second), ["none", "none", "10"]);
    assert_eq!(results(&edited(&second, &[set("C1", "=B2")]).bytes), ["6", "6", "10"]);
}

#[test]
fn an_unproven_function_needs_the_workbooks_own_evidence() {
    let formula = r#"=TEXT(B2,"0.00")&" kg""#;
    assert_eq!(results(&edited(&saved(&[(formula, "3.00 kg")]), &[set("B2", "2.675")]).bytes), ["2.68 kg"]);
    assert_eq!(results(&edited(&book(|_| {}), &[set("C1", formula)]).bytes), ["none"]);
}

#[test]
fn new_formulas_give_what_excel_gives_or_nothing() {
    for (formula, result) in [
        ("=1234.56+0.1-1234.66", "0"),
        ("=INT(0.29*100)", "29"),
        (r#"=IFERROR(VLOOKUP(A9,A:B,2,FALSE),"none found")"#, "none found"),
        (r#"=VLOOKUP("tea",A:B,2,0)+MAX(B:B)"#, "7"),
        (r#"=XLOOKUP("Green Tea",A2:A3,B2:B3)"#, "4"),
        ("=MAX(B2:B3*B2:B3)", "16"),
        (r#"=SUMPRODUCT((LEN(A2:A3)>3)*B2:B3)"#, "4"),
        (r#"=SUMIFS(B2:B3,A2:A3,"*tea",B2:B3,">3")&IF(A2<>"",1,0)"#, "41"),
        ("=B2/B9", "#DIV/0!"),
        // The library gets these wrong.
        (r#"=COUNTIF(A2:A9,"<>Tea")"#, "none"),
        (r#"=SUMIF(B2:B3,">10%")"#, "none"),
        (r#"=COUNTIF(B2:B3,"01-Feb-2024")"#, "none"),
        (r#"=A2<"É""#, "none"),
        ("=SUMPRODUCT(--ISNUMBER(B2:B3))", "none"),
        ("=AVERAGE(IF(B2:B3>3,B2:B3))", "none"),
        ("=MATCH(9,B1:B9)", "none"),
        (r#"="Sum: "&(0.1+0.2)"#, "none"),
        // These no file can keep.
        ("=TODAY()-B2", "none"),
        ("=SUM(C:C)", "none"),
    ] {
        assert_eq!(results(&edited(&book(|_| {}), &[set("C1", formula)]).bytes), [result], "{formula}");
    }
}

#[test]
fn a_result_comes_back_once_its_input_is_corrected() {
    let faulty = edited(&saved(&[("=B2*2", "6")]), &[set("B2", "many")]);
    assert_has(faulty.notes.last().unwrap(), "C1: may give an error");
    assert_eq!(results(&edited(&faulty.bytes, &[set("B2", "8")]).bytes), ["16"]);
}

#[test]
fn what_reads_an_old_today_is_left_out() {
    let file = saved(&[("=TODAY()", "40000"), ("=C1-B2", "39997"), ("=B3", "4")]);
    assert_eq!(results(&edited(&file, &[set("B2", "1")]).bytes), ["40000", "none", "4"]);
}

#[test]
fn names_tables_and_runs_of_sheets_are_followed_and_other_sheets_keep_their_bytes() {
    let mut workbook = Workbook::new();
    let result = |formula: &str, result: &str| Formula::new(formula).set_result(result);
    workbook.add_worksheet().set_name("My inputs").unwrap().write_column(0, 0, [1, 2]).unwrap();
    workbook
        .add_worksheet()
        .set_name("Apart")
        .unwrap()
        .write(0, 0, 10)
        .unwrap()
        .write(1, 1, result("=Other+1", "3"))
        .unwrap();
    let sums = workbook.add_worksheet().set_name("Data").unwrap();
    let formulas =
        [("=Rate*2", "2"), ("=INDIRECT(\"'My inputs'!A1\")", "1"), ("=SUM('My inputs:Apart'!A1)", "11")];
    sums.write_column(0, 0, formulas.map(|(formula, saved)| result(formula, saved))).unwrap();
    workbook
        .define_name("Rate", "='My inputs'!$A$1")
        .unwrap()
        .define_name("Other", "='My inputs'!$A$2")
        .unwrap();
    let file = amended(&workbook.save_to_buffer().unwrap(), BOOK, r#" fullCalcOnLoad="1""#, "");
    let changed = edited(&file, &[set("'My inputs'!A1", "5")]).bytes;
    assert_eq!(results(&changed), ["10", "5", "15"]);
    assert_eq!(changed_parts(&file, &changed), [BOOK, SHEET, "xl/worksheets/sheet3.xml"]);
    assert_eq!(results(&edited(&with_table(), &[set("E1", "=SUM(T[Double])")]).bytes), ["14", "6", "8"]);
}

#[test]
fn a_long_chain_that_runs_upwards_is_followed_to_its_end() {
    let row = |n: u32| format!(r#"<row r="{n}"><c r="A{n}"><f>A{}+1</f><v>{}</v></c></row>"#, n + 1, 100 - n);
    let file =
        amended(&with_rows(&(1..100).map(row).collect::<String>()), BOOK, r#" fullCalcOnLoad="1""#, "");
    assert_eq!(results(&edited(&file, &[set("A100", "1000")]).bytes)[0], "1099");
}

#[test]
fn a_new_workbook_has_results_and_says_which_it_lacks() {
    let formulas = Making { formulas: true, ..Making::default() };
    let made =
        make(NewKind::Workbook, "Item,Cost\nTea,3\nJam,4\nTotal,=SUM(B2:B3)\nAs of,=TODAY()", &formulas)
            .unwrap();
    assert_has(&markdown(&made.bytes), "| Total | 7 |");
    assert_has(&made.notes[0], "B4: (empty) → 7");
    assert_has(&made.notes[1], "B5: depends on the day");
    assert_has(
        &make(NewKind::Workbook, "A\n=SOMME(1)", &formulas).unwrap_err().message,
        "not one of Excel's",
    );
}
