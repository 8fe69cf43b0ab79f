use porchlight_office::{NewKind, create};

use crate::files::*;

fn workbook(text: &str) -> Vec<u8> {
    create(NewKind::Workbook, text, false).unwrap()
}

/// The cells under the first row: a number as it is stored, and text in quotes.
fn stored(file: &[u8]) -> Vec<String> {
    let (sheet, strings) = (part(file, SHEET), part(file, "xl/sharedStrings.xml"));
    let (sheet, strings) =
        (roxmltree::Document::parse(&sheet).unwrap(), roxmltree::Document::parse(&strings).unwrap());
    let strings: Vec<&str> =
        strings.descendants().filter(|node| node.has_tag_name("t")).filter_map(|node| node.text()).collect();
    let rows = sheet.descendants().filter(|node| node.has_tag_name("row")).skip(1);
    let cell = |cell: roxmltree::Node| {
        let value = cell.first_child().unwrap().text().unwrap();
        match cell.attribute("t") {
            Some("s") => format!("'{}'", strings[value.parse::<usize>().unwrap()]),
            Some("b") => format!("truth {value}"),
            _ => value.to_owned(),
        }
    };
    rows.flat_map(|row| row.children()).map(cell).collect()
}

fn column(values: &[&str]) -> Vec<String> {
    stored(&workbook(&format!("| Value |\n|---|\n| {} |", values.join(" |\n| "))))
}

#[test]
fn numbers_and_dates_are_typed() {
    let typed = [
        ("42", "42"),
        ("40.75-", "-40.75"),
        ("１２．５", "12.5"),
        ("-0.5", "-0.5"),
        ("1,234.50", "1234.5"),
        ("$1,200", "1200"),
        ("-€3.10", "-3.1"),
        ("(1,300)", "-1300"),
        ("12.3%", "0.123"),
        ("+4%", "0.04"),
        ("1.5E+3", "1500"),
        ("12,50", "12.5"),
        ("TRUE", "truth 1"),
        ("2024-02-29", "45351"),
        ("2024-02-29T12:00", "45351.5"),
        ("29.02.2024", "45351"),
        ("Feb 29, 2024", "45351"),
        ("29 February 2024", "45351"),
        ("29/02/2024", "45351"),
        ("2/29/2024", "45351"),
        ("06:00", "0.25"),
    ];
    typed.iter().for_each(|(text, value)| assert_eq!(column(&[text]), [*value], "{text}"));
}

#[test]
fn codes_and_doubtful_values_stay_text() {
    let texts = [
        "007",
        "4111111111111111",
        "123456789012",
        "+4930123456",
        "12E3",
        "1.2.3",
        "10.0.0.1",
        "192.168.100.200",
        "(1)",
        "1:10",
        "3-4",
        "1/2",
        "01/02/2024",
        "2023-02-29",
        "1850-01-01",
        "MARCH1",
        "NaN",
        "=1+1",
        "+A1",
        "-A1",
        "@SUM(A1)",
        "2*3*4",
    ];
    texts.iter().for_each(|text| assert_eq!(column(&[text]), [format!("'{text}'")]));
    assert_eq!(column(&["'42"]), ["'42'"]);
}

#[test]
fn a_column_settles_what_one_value_cannot() {
    assert_eq!(column(&["01/02/2024", "13/02/2024"]), ["45323", "45335"]);
    assert_eq!(column(&["02/01/2024", "02/13/2024"]), ["45323", "45335"]);
    assert_eq!(column(&["1.250", "3,5"]), ["1250", "3.5"]);
    assert_eq!(column(&["02134", "90210"]), ["'02134'", "'90210'"]);
    assert_eq!(column(&["007", "42"]), ["'007'", "42"]);
}

#[test]
fn values_show_as_they_were_written() {
    let read = markdown(&workbook("a,b,c,d\n\"$1,200.00\",12.50,7.5%,2024-03-01"));
    ["$1,200.00", "12.50", "7.5%", "2024-03-01"].iter().for_each(|shown| assert_has(&read, shown));
}

#[test]
fn csv_gives_the_same_cells_however_it_was_saved() {
    let saved = [
        "Name,Cost\n\"Tea, green\",1250.5\n",
        "\u{feff}Name;Cost\r\nTea, green;1.250,50\r\n;\r\n",
        "sep=;\nName;Cost\nTea, green;1250.5",
        "Name\tCost\rTea, green\t1250.5",
        "Name, Cost\n\n\"Tea, green\", \"1,250.50\"",
        "```csv\nName,Cost\n\"Tea, green\",1250.5\n```",
    ];
    saved.iter().for_each(|text| assert_eq!(stored(&workbook(text)), ["'Tea, green'", "1250.5"], "{text:?}"));
    assert_has(&part(&workbook("Prices\nName,Cost\nTea,3"), SHEET), r#"<autoFilter ref="A2:B3"/>"#);
}

#[test]
fn csv_that_cannot_be_read_for_sure_names_the_cause() {
    let message = |text: &str| create(NewKind::Workbook, text, false).unwrap_err().message;
    assert_has(&message("a,b\n1,2\n\"open,3\n4,5"), "Line 3 has a quote");
    assert_has(&message("12,50\n13,75"), "decimal commas");
    assert_has(&message(&format!("a\n{}", "x".repeat(40_000))), "text for A2 is longer");
}

#[test]
fn each_table_is_a_sheet_and_prose_is_kept() {
    let table = "\n\n| a |\n|---|\n| 1 |\n\n";
    let file = workbook(&format!(
        "## Q1: sales/costs{table}Unaudited.\n\n## q1 sales costs{table}{table}## {}{table}",
        "long ".repeat(9)
    ));
    let names = ["Q1 sales costs", "q1 sales costs 2", "Sheet3", "long long long long long long l"];
    names.iter().for_each(|name| assert_has(&part(&file, "xl/workbook.xml"), &format!(r#"name="{name}""#)));
    assert_has(&markdown(&file), "Text box: Unaudited.");
}

#[test]
fn formulas_are_written_only_on_request() {
    let text = "| a | b |\n|---|---|\n| 2 | =A2*A2*A2 |\n| 3 | =concat(A2,A3) |";
    assert_lacks(&part(&workbook(text), SHEET), "<f>");
    let file = create(NewKind::Workbook, text, true).unwrap();
    assert_has(&part(&file, SHEET), "<f>A2*A2*A2</f><v>8</v>");
    assert_has(&part(&file, SHEET), "<f>_xlfn.CONCAT(A2,A3)</f><v>23</v>");
}
