use porchlight_convert::Selection;

use crate::make::binary::utf16;
use crate::{assert_has, markdown, select};

#[test]
fn every_way_of_saving_gives_the_same_table() {
    let clean = "Name;Größe\nZoë Müller;12,50\nBjörn;£5\n";
    let ways = [
        clean.into(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")).into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        clean.replace('\n', "\n;\n\n").into_bytes(),
        clean.replace(';', "\t").into_bytes(),
        clean.replace(';', " | ").into_bytes(),
        format!("sep=;\n{clean}").into_bytes(),
        clean.replace("12,50", "\"12,50\"").replace(';', ",").into_bytes(),
        clean.replace("12,50", "\"12,50\"").replace(';', ", ").into_bytes(),
        utf16(&format!("\u{feff}{clean}")),
        encoding_rs::WINDOWS_1252.encode(clean).0.into_owned(),
    ];
    for way in ways {
        let wanted = "| Name | Größe |\n|---|---|\n| Zoë Müller | 12,50 |\n| Björn | £5 |\n\n";
        assert_eq!(markdown(&way, "csv"), wanted, "{:?}", String::from_utf8_lossy(&way));
    }
}

#[test]
fn a_decimal_comma_splits_no_cell() {
    for file in
        ["Anna;12,50", "Anna;12,50\nBen;3,10", "Name, first;Sum\nAnna;12,50", "Anna;12,50\nBen;1,10;late"]
    {
        assert_has(&markdown(file, "csv"), &["| Anna | 12,50 |"]);
    }
    assert_has(&markdown("Price\n12,50\n3,10\n", "csv"), &["| Price |\n|---|\n| 12,50 |"]);
    assert_has(&markdown("12,50\n3,10\n", "csv"), &["could also separate two columns", "| 12,50 |"]);
}

#[test]
fn a_title_stands_above_the_table() {
    let file = format!("{}\nName;Sum\nAnna;12,50\nBen;3,10\n", "Sales, first quarter\n".repeat(12));
    assert_has(
        &markdown(file, "csv"),
        &["Sales, first quarter\n\n| Name | Sum |\n|---|---|\n| Anna | 12,50 |"],
    );
}

#[test]
fn an_unclosed_quote_is_reported_and_swallows_nothing() {
    let text = markdown("Name,Note\nAnna,\"late\nBen,paid\nCleo,\"two\nlines\"\n", "csv");
    assert_has(
        &text,
        &["unclosed quote in row 2", "| Anna | \"late |", "| Ben | paid |", "| Cleo | two<br>lines |"],
    );
}

#[test]
fn a_range_counts_rows_as_a_spreadsheet_does() {
    let selection = Selection::Cells { sheet: None, range: Some("B4:B4".into()), raw: false };
    let text = select("Title\n\nName,Sum\nAnna,12\nBen,3\n", "csv", selection).unwrap().markdown;
    assert_eq!(text, "| | B |\n|---|---|\n| 4 | 12 |\n\n");
}

#[test]
fn japanese_is_recognised_without_a_mark() {
    let file = encoding_rs::SHIFT_JIS.encode("名前,住所\n佐藤さん,東京都です\n").0;
    assert_has(&markdown(file, "csv"), &["| 佐藤さん | 東京都です |"]);
}
