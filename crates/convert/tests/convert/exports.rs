//! What banks and locales really write.

use porchlight_convert::{ErrorKind, SummaryRequest, is_document, summarize};

use crate::make::zipped::{open_document, worksheet, xlsx, xml};
use crate::{assert_has, markdown, refusal, request};

const PAGE: &str = r#"<html xmlns:x="urn:schemas-microsoft-com:office:excel"><body><h2>Account 12</h2>
    <table><tr><td><table><tr><th>Date<th>Details<th>Amount
    <tr><td x:num="46024">02/01/2026<td>="0042"<td x:num="-12.5">-12.50<tr><td colspan=2>Wages<td>900.00</table></table></body></html>"#;

const XML: &str = r##"<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet" xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">
    <Styles><Style ss:ID="m"><NumberFormat ss:Format="Standard"/></Style></Styles><Worksheet ss:Name="Account"><Table><Column ss:Index="3" ss:StyleID="m"/>
    <Row ss:Index="2"><Cell><Data ss:Type="String">Date</Data></Cell><Cell ss:Index="3"><Data ss:Type="String">Amount</Data></Cell></Row>
    <Row><Cell><Data ss:Type="DateTime">2026-01-02T00:00:00.000</Data></Cell><Cell><Data ss:Type="String">0042</Data></Cell>
    <Cell ss:StyleID="m"><Data ss:Type="Number">-12.5</Data></Cell></Row>
    <Row><Cell ss:MergeAcross="1"><Data ss:Type="String">Wages</Data></Cell><Cell><Data ss:Type="Number">900</Data></Cell></Row>
    </Table></Worksheet></Workbook>"##;

fn web_archive(page: &str) -> String {
    format!(
        "MIME-Version: 1.0\r\nContent-Type: multipart/related; boundary=b\r\n\r\n--b\r\nContent-Type: text/html\r\n\r\n{page}\r\n--b--\r\n"
    )
}

#[test]
fn a_page_or_xml_named_as_a_workbook_is_read_and_totalled_as_one() {
    for file in [PAGE, XML, &web_archive(PAGE)] {
        assert!(is_document(file.as_bytes(), "xls"));
        assert_has(
            &markdown(file, "xls"),
            &["| 2 | Date |", "2026", "| 0042 | -12.50 |\n| 4 | Wages | | 900.00 |"],
        );
        let wanted = SummaryRequest { column: "Amount".into(), ..SummaryRequest::default() };
        assert_eq!(
            summarize(file.as_bytes(), &request("xls"), &wanted).unwrap().figures.sum.to_string(),
            "887.50"
        );
    }
    assert!(!is_document(PAGE.as_bytes(), "html"));
    assert_eq!(
        refusal("<html><frameset><frame src=a_files/sheet001.htm></frameset></html>", "xls").kind,
        ErrorKind::NoContent
    );
}

#[test]
fn a_page_named_as_a_word_file_is_read_as_a_page() {
    for file in [PAGE, &web_archive(PAGE)] {
        assert!(is_document(file.as_bytes(), "doc"));
        assert_has(&markdown(file, "doc"), &["## Account 12", "| Date | Details | Amount |"]);
    }
}

#[test]
fn a_number_format_never_shows_another_number_or_date() {
    let cases = [
        (r#"[$-411]ggge"年"m"月"d"日";@"#, "46096", "2026-03-15"),
        ("[$-404]e/m/d h:mm", "46096.5", "2026-03-15 12:00"),
        ("[$-1070000]d/mm/yyyy", "46096", "2026-03-15"),
        ("d/m/bbbb", "46096", "2026-03-15"),
        ("B2dd/mm/yyyy", "46096", "2026-03-15"),
        ("m/d(aaa)", "46096", "2026-03-15"),
        ("[$-F800]dddd, mmmm dd, yyyy", "46096", "2026-03-15"),
        (r#"[$-C0A]d "de" mmm yyyy"#, "46096", "2026-03-15"),
        ("[$-809]d mmm yyyy", "46096", "15 Mar 2026"),
        ("0.00;[Red]0.00", "-12.5", "-12.50"),
        ("0.00", "8.325", "8.33"),
        ("#,##0.00", "-1.005", "-1.01"),
        ("0.0%", "0.2865", "28.7%"),
        ("0.00", "8.32499999", "8.32"),
        ("0.00;(0.00)", "-12.5", "(12.50)"),
        (r#"0,,"M""#, "1900000", "2M"),
        ("0.0E+00", "1500", "1.5E+03"),
    ];
    for (code, stored, shown) in cases {
        let code = code.replace('"', "&quot;");
        let styles = format!(
            r#"<numFmts><numFmt numFmtId="164" formatCode="{code}"/></numFmts><cellXfs><xf numFmtId="164"/></cellXfs>"#
        );
        let file = xlsx(&[("S", &[])], "").part("xl/styles.xml", xml("styleSheet", &styles)).part(
            "xl/worksheets/sheet1.xml",
            worksheet(&format!(r#"<row><c s="0"><v>{stored}</v></c></row>"#)),
        );
        assert_has(&markdown(file.bytes(), "xlsx"), &[&format!("| 1 | {shown} |")]);
    }
}

#[test]
fn a_loss_that_an_open_document_sheet_shows_by_colour_alone_gets_its_sign() {
    let cell = |shown| {
        format!(r#"<table:table-cell office:value="-45.5"><text:p>{shown}</text:p></table:table-cell>"#)
    };
    let cells = ["45.50", "(45.50)", "45.50 DR", "0"].map(cell).concat();
    let table =
        format!(r#"<table:table table:name="S"><table:table-row>{cells}</table:table-row></table:table>"#);
    assert_has(
        &markdown(open_document("spreadsheet", &table), "ods"),
        &["| -45.50 | (45.50) | 45.50 DR | 0 |"],
    );
}
