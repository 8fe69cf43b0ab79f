//! Asking about tables, and changing workbooks.

use serde_json::json;

use crate::common::*;
use crate::support::documents::{docx, xlsx};

#[test]
fn one_query_totals_a_csv_file_a_workbook_and_a_word_table() {
    let (home, mut server) = serving(&[(
        "bank.csv",
        "Konto;123\n\nDate;Payee;Amount\n15.01.2026;Shop;-1.200,50\n20.04.2026;Shop;-1,00\n",
    )]);
    home.write("R/card.xlsx", xlsx("Date,Payee,Amount\n2026-02-01,Shop,-0.25\n,Total,-0.25\n"));
    home.write(
        "R/cash.docx",
        docx("# Cash\n\n| Date | Payee | Amount |\n|---|---|---|\n| 3 Mar 2026 | Bus | (2.10) |\n"),
    );
    let tables = ["bank.csv", "card.xlsx", "cash.docx"].map(|path| json!({ "path": path, "name": "spent" }));
    assert_has(
        &server.call("query_tables", json!({ "tables": tables })),
        &[
            "bank.csv: 2 rows, headings in row 3",
            "Columns: Date date, Payee text, Amount number",
            "Left out as totals: row 3",
        ],
    );
    let sql = "SELECT Payee, SUM(Amount) AS Sum FROM spent WHERE Date < '2026-04-01' GROUP BY 1";
    assert_has(
        &server.call("query_tables", json!({ "tables": tables, "sql": sql })),
        &["| Bus | -2.10 |\n| Shop | -1200.75 |"],
    );
}

#[test]
fn a_saved_result_has_every_row_and_no_formula_and_can_be_undone() {
    let rows: String = (0..3000).map(|row| format!("=1+{row},007,2026-01-02,{row}.5\n")).collect();
    let (home, mut server) = serving(&[("a.csv", &format!("Name,Code,Day,N\n{rows}"))]);
    let query = |more| {
        with(json!({ "tables": [{ "path": "a.csv" }], "sql": "SELECT Name, Code, Day, N FROM a" }), more)
    };
    assert_has(&server.call("query_tables", query(json!({}))), &["3,000 rows.", "The result is cut"]);

    assert_has(
        &server.call("query_tables", query(json!({ "save_as": "b.csv" }))),
        &["Saved 3,000 rows", "apostrophe"],
    );
    assert!(home.read("R/b.csv").ends_with("'=1+2999,007,2026-01-02,2999.50\r\n"));
    server.call("query_tables", query(json!({ "save_as": "b.xlsx" })));
    let last = server.call("read_file", json!({ "path": "b.xlsx", "range": "3001:3001", "formulas": true }));
    assert_has(&last, &["| =1+2999 | 007 | 2026-01-02 | 2999.5 |"]);

    assert_has(&server.refusal("query_tables", query(json!({ "save_as": "b.csv" }))), &["replaces nothing"]);
    server.refusal("query_tables", query(json!({ "save_as": home.path("outside.csv") })));
    server.call("undo", json!({}));
    assert!(!home.has("R/b.xlsx") && home.has("R/b.csv") && !home.has("outside.csv"));
}

#[test]
fn a_hidden_file_cannot_be_queried() {
    let (_home, mut server) = serving(&[(".env", "KEY,VALUE\na,secret\n")]);
    assert!(
        !server
            .refusal("query_tables", json!({ "tables": [{ "path": ".env", "name": "t" }] }))
            .contains("a,secret")
    );
}

#[test]
fn an_edit_of_a_long_sheet_answers_with_the_cells_that_changed() {
    let rows: String = (0..900).map(|row| format!("Item {row},10\n")).collect();
    let (_home, mut server) = serving(&[]);
    write(
        &mut server,
        "put",
        json!([{ "path": "a.xlsx", "content": format!("Item,Cost\n{rows}Total,=SUM(B2:B901)"), "formulas": true }]),
    );
    let edits = json!([
        { "cell": "G1", "value": "Checked", "bold": true, "colour": "red" },
        { "insertRows": { "before": 4, "rows": [["Butter", 400]] } },
        { "deleteRows": "5:7" },
        { "insertColumns": { "before": "B" } },
        { "sort": { "range": "A2:C7", "by": "C", "descending": true } },
        { "renameSheet": "Costs" },
    ]);
    let reply = server.call("edit_document", json!({ "path": "a.xlsx", "edits": edits }));
    assert_has(
        &reply,
        &[
            "H1: (empty) → “Checked”",
            "A2: (empty) → “Butter”",
            "Recalculated in “Costs”:\nC900: 9000 → 9370 (Total)",
        ],
    );
    assert!(reply.len() < 1000, "{reply}");
}
