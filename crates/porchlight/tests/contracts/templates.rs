//! Filling in a template for a whole list, and reviewing a Word file.

use serde_json::{Value, json};

use crate::common::*;
use crate::support::documents::{docx, xlsx};
use crate::support::pdf::form;
use crate::support::{Home, Peer};

fn with_letter() -> (Home, Peer) {
    let (home, server) = serving(&[]);
    home.write("R/Letter.docx", docx("Dear **{{Name}}**, you owe {{ amount }}."));
    home.write(
        "R/List.xlsx",
        xlsx("Name,Amount\nAnn & Co,\"1,200.50\"\n../../Bo,\nann & co,3.00\nTotal,\"1,203.50\"\n"),
    );
    (home, server)
}

fn filling(template: &str, rows: Value, destination: &str) -> Value {
    json!({ "template": template, "rows": rows, "destination": destination })
}

#[test]
fn each_row_gets_a_file_in_the_folder_and_one_undo_takes_all_back() {
    let (home, mut server) = with_letter();
    let reply = server
        .call("fill_template", filling("Letter.docx", json!({ "path": "List.xlsx" }), "Out/{Name}.docx"));
    assert_has(
        &reply,
        &["3 files", "Ann & Co.docx, -..-Bo.docx, ann & co (2).docx", "“Amount” is empty in row 3"],
    );
    let letter = server.call("read_file", json!({ "path": "Out/Ann & Co.docx" }));
    assert_eq!(letter.trim(), "Dear **Ann & Co**, you owe 1,200.50.");
    server.call("undo", json!({}));
    assert!(!home.has("R/Out"));
}

#[test]
fn a_mark_without_a_column_or_a_name_that_is_taken_stops_it_before_anything_is_written() {
    let (home, mut server) = with_letter();
    let refusal =
        server.refusal("fill_template", filling("Letter.docx", json!([{ "Name": "Ann" }]), "{Name}.docx"));
    assert_has(&refusal, &["amount", "The columns are: Name"]);
    home.write("R/Bo.docx", "mine");
    let rows = json!([{ "Name": "Ann", "Amount": 1 }, { "Name": "Bo", "Amount": 2 }]);
    assert_has(
        &server.refusal("fill_template", filling("Letter.docx", rows, "{Name}.docx")),
        &["Bo.docx", "overwrite"],
    );
    assert!(!home.has("R/Ann.docx") && home.read("R/Bo.docx") == "mine");
}

#[test]
fn all_rows_make_one_pdf_from_a_letter_or_from_a_form() {
    let (home, mut server) = with_letter();
    home.write("R/Form.pdf", form());
    let rows = json!([{ "Name": "Győző", "Amount": 5, "Agree": true }, { "Name": "Bo", "Amount": 6, "Agree": false }]);
    for (template, destination) in [("Letter.docx", "Letters.pdf"), ("Form.pdf", "Forms.pdf")] {
        assert_has(
            &server.call("fill_template", filling(template, rows.clone(), destination)),
            &["2 rows", "2 pages"],
        );
        let page =
            |server: &mut Peer, page| server.call("read_file", json!({ "path": destination, "pages": page }));
        assert_has(&page(&mut server, "1"), &["Győző"]);
        assert!(page(&mut server, "2").contains("Bo") && !page(&mut server, "2").contains("Győző"));
    }
}

#[test]
fn a_tracked_change_is_shown_commented_on_and_rejected() {
    let (home, mut server) = serving(&[]);
    home.write("R/a.docx", docx("Pay within thirty days."));
    let mut edit = |edit: Value, tracked: bool| {
        server.call("edit_document", json!({ "path": "a.docx", "edits": [edit], "trackChanges": tracked }))
    };
    edit(json!({ "oldText": "thirty", "newText": "ten" }), true);
    assert_has(&edit(json!({ "oldText": "ten days", "comment": "Too short?" }), false), &["Too short?"]);
    let shown = server.call("read_file", json!({ "path": "a.docx", "revisions": true }));
    assert_has(&shown, &["[Deleted by ", ": thirty][Inserted by ", ": ten] days."]);
    let reply =
        server.call("edit_document", json!({ "path": "a.docx", "edits": [{ "revisions": "reject" }] }));
    assert_has(&reply, &["Rejected 2 tracked changes. None are left."]);
    assert_has(
        &server.call("read_file", json!({ "path": "a.docx" })),
        &["Pay within thirty days.", "Too short?"],
    );
}
