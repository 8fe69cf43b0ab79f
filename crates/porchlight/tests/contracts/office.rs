//! Writing, editing and totalling Word and Excel files.

use serde_json::json;

use crate::common::*;
use crate::support::documents::{docx, xlsx};

#[test]
fn markdown_and_tables_become_real_documents() {
    let (home, mut server) = serving(&[]);
    let letter = "# Offer\n\nWe **gladly** accept.\n\n- one\n- two\n";
    server.call("write_file", json!({ "path": "a.docx", "content": letter }));
    assert_eq!(server.call("read_file", json!({ "path": "a.docx" })).trim_end(), letter.trim_end());
    let table = "Code,Price,Sum\n007,1.50,=B2*2\n";
    write(
        &mut server,
        "put",
        json!([{ "path": "text.xlsx", "content": table }, { "path": "live.xlsx", "content": table, "formulas": true }]),
    );
    assert!(["a.docx", "text.xlsx"].iter().all(|name| bytes(&home, &format!("R/{name}")).starts_with(b"PK")));
    assert_has(
        &server.call("read_file", json!({ "path": "text.xlsx", "formulas": true })),
        &["| 007 | 1.5 | =B2*2 |"],
    );
    let mut sum = |name| read(&mut server, name, json!({ "summarize": { "column": "Sum" } }))["sum"].clone();
    assert_eq!([sum("text.xlsx"), sum("live.xlsx")], ["0", "3.00"]);
}

#[test]
fn text_never_ends_up_under_a_document_extension() {
    let (home, mut server) = serving(&[]);
    for (name, original) in [("a.docx", docx("Old words")), ("a.xlsx", xlsx("Old,words\n"))] {
        let path = home.write(&format!("R/{name}"), &original);
        server.call("read_file", json!({ "path": path }));
        assert_has(
            &server.refusal("write_file", json!({ "path": path, "content": "New" })),
            &["edit_document", "overwrite"],
        );
        assert_has(
            &server.refusal(
                "edit_file",
                json!({ "path": path, "edits": [{ "oldText": "Old", "newText": "New" }] }),
            ),
            &["edit_document"],
        );
        assert_eq!(
            write(&mut server, "put", json!([{ "path": path, "content": "New", "write_mode": "append" }]))[0]
                ["status"],
            "error"
        );
        assert_eq!(bytes(&home, &format!("R/{name}")), original);
        server.call("write_file", json!({ "path": path, "content": "New,text", "overwrite": true }));
        assert!(bytes(&home, &format!("R/{name}")).starts_with(b"PK"));
        assert_has(&server.call("read_file", json!({ "path": path })), &["New"]);
    }
    for name in ["b.doc", "b.pptx", "b.xls"] {
        assert_has(&server.refusal("write_file", json!({ "path": name, "content": "text" })), &[".docx"]);
        assert!(!home.has(&format!("R/{name}")));
    }
}

#[test]
fn word_edits_are_previewed_applied_and_undone() {
    let (home, mut server) = serving(&[]);
    let original = docx("The **Q1** plan.\n\n| Who | Days |\n|-|-|\n| Ann | 3 |\n");
    home.write("R/a.docx", &original);
    let call = json!({ "path": "a.docx", "edits": [{ "oldText": "Q1 plan", "newText": "R&D plan" }, { "after": "plan", "paragraph": "It is new." }, { "after": "Ann", "row": ["Bo", 4] }] });
    let changes = ["-The **Q1** plan.", "+The **R&D** plan.", "+It is new.", "+| Bo | 4 |"];
    assert_has(&server.call("edit_document", with(call.clone(), json!({ "dryRun": true }))), &changes);
    assert_eq!(bytes(&home, "R/a.docx"), original);
    assert_has(&server.call("edit_document", call), &changes);
    assert_has(&server.call("read_file", json!({ "path": "a.docx" })), &["R&D", "It is new.", "| Bo | 4 |"]);
    server.call("undo", json!({}));
    assert_eq!(bytes(&home, "R/a.docx"), original);
}

#[test]
fn an_unclear_document_edit_writes_nothing() {
    let (home, mut server) = serving(&[("a.txt", "tea")]);
    let original = docx("Tea, then tea, then more tea.");
    home.write("R/a.docx", &original);
    for (edit, words) in [
        (json!({ "oldText": "coffee", "newText": "x" }), "Edit 2: `oldText` was not found"),
        (json!({ "oldText": "tea", "newText": "x" }), "replaceAll"),
        (json!({ "oldText": "Tea" }), "incomplete"),
        (json!({ "cell": "A1", "value": 1 }), "Word"),
        (json!({ "cell": "A1", "value": [1] }), "a cell takes"),
    ] {
        let edits = json!([{ "oldText": "more", "newText": "less" }, edit]);
        assert_has(&server.refusal("edit_document", json!({ "path": "a.docx", "edits": edits })), &[words]);
    }
    assert_eq!(bytes(&home, "R/a.docx"), original);
    assert_has(
        &server.refusal(
            "edit_document",
            json!({ "path": "a.txt", "edits": [{ "oldText": "tea", "newText": "x" }] }),
        ),
        &["edit_file"],
    );
}

#[test]
fn json_numbers_become_numbers_in_cells_and_digits_in_quotes_may_stay_text() {
    let (home, mut server) = serving(&[]);
    home.write("R/a.xlsx", xlsx("Item,Amount\nTea,1.00\n"));
    let rows =
        json!([["Big", 1_234_567_890_123_i64], [null, -0.5], [true, "007"], ["Account", "1234567890123"]]);
    let edits = json!([{ "cell": "B2", "value": 1.125 }, { "appendRows": rows }, { "addSheet": "Sums", "appendRows": [[1e21]] }, { "sheet": "Sums", "cell": "B1", "formula": "=A1*2" }, { "sheet": "Sheet1", "cell": "C2", "value": "=1+1" }]);
    server.call("edit_document", json!({ "path": "a.xlsx", "edits": edits }));
    let totals =
        read(&mut server, "a.xlsx", json!({ "summarize": { "column": "Amount", "sheet": "Sheet1" } }));
    assert_eq!(totals["min"].as_str().map(|min| min.parse()), Some(Ok(-0.5)));
    assert_has(
        &server.call("read_file", json!({ "path": "a.xlsx" })),
        &[
            "| Tea | 1.13 | =1+1 |",
            "| Big | 1234567890123.00 |",
            "| TRUE | 007 |",
            "| Account | 1234567890123 |",
            "| 1E21 | 2E21 |",
        ],
    );
}

#[test]
fn totals_find_the_header_read_typed_numbers_and_say_what_they_left_out() {
    let report = "Spending in 2026\n\nKind;Amount\nFood;1.234,50\nFood;(45)\nRent;900,00 €\nRent;unknown\nTotal;2.089,50\n";
    let (_home, mut server) = serving(&[
        ("a.csv", report),
        ("b.csv", "Kind,Amount\nFood,\"$1,199.00\"\n"),
        ("c.csv", "Other,Columns\n1,2\n"),
    ]);
    let reply = server.json("read", json!({ "sources": ["a.csv", "b.csv", "c.csv", "./a.csv"], "summarize": { "column": "amount", "group_by": "Kind" } }));
    let first = &reply["results"][0];
    assert_fields(first, json!({ "count": 3, "sum": "2089.50", "min": "-45", "max": "1234.50" }));
    assert_eq!(
        [&first["left_out"]["text_cells"]["count"], &first["left_out"]["total_rows"]["count"]],
        [1, 1]
    );
    assert_has(text(&reply["results"][2]["error_message"]), &["Other", "Columns"]);
    assert_fields(&reply["overall"], json!({ "files": 2, "sum": "3288.50" }));
    assert_eq!(each(&reply["overall"]["groups"], "sum"), ["2388.50", "900.00"]);
    assert_has(&reply["notes"].to_string(), &["leave out 2 sources"]);
}

#[test]
fn a_group_is_one_however_its_accents_are_stored() {
    let (_home, mut server) = serving(&[("a.csv", "Shop,Amount\nCafé,1\nCafe\u{301},2\n")]);
    let totals =
        read(&mut server, "a.csv", json!({ "summarize": { "column": "Amount", "group_by": "Shop" } }));
    assert_eq!(each(&totals["groups"], "sum"), ["3"]);
}
