//! Paths that lead into archives and mail.

use std::io::{Cursor, Write};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::json;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::common::*;
use crate::support::pdf::pdf;

fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn mail_with(name: &str, attachment: &[u8]) -> String {
    format!(
        "From: shop@example.com\r\nSubject: Invoice\r\nMIME-Version: 1.0\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n\
         --b\r\nContent-Type: text/plain\r\n\r\nSee attached.\r\n--b\r\nContent-Disposition: attachment; filename=\"{name}\"\r\n\
         Content-Type: application/octet-stream\r\nContent-Transfer-Encoding: base64\r\n\r\n{}\r\n--b--\r\n",
        BASE64_STANDARD.encode(attachment)
    )
}

#[test]
fn an_attachment_in_a_mail_in_a_zip_is_listed_read_converted_and_copied_out() {
    let (home, mut server) = serving(&[]);
    let invoice = pdf(&["Due in March"]);
    let mail = mail_with("March.pdf", &invoice);
    home.write(
        "R/Post.zip",
        zip(&[("in/Invoice.eml", mail.as_bytes()), ("bank.csv", b"Item,Amount\nTea,1.10\nJam,2.20\n")]),
    );
    assert_has(&server.call("list_directory", json!({ "path": "Post.zip" })), &["bank.csv", "in"]);
    assert_has(&server.call("list_directory", json!({ "path": "Post.zip/in/Invoice.eml" })), &["March.pdf"]);
    let path = "Post.zip/in/Invoice.eml/March.pdf";
    assert_has(&server.call("read_file", json!({ "path": path })), &["Due in March"]);
    let query = json!({ "tables": [{ "path": "Post.zip/bank.csv", "name": "t" }], "sql": "SELECT SUM(Amount) FROM t" });
    assert_has(&server.call("query_tables", query), &["3.3"]);
    server.call("convert_files", json!({ "sources": [path], "destination": "March.md" }));
    assert_has(&home.read("R/March.md"), &["Due in March"]);
    write(&mut server, "copy", json!([{ "source_path": path, "destination_path": "March.pdf" }]));
    assert_eq!(bytes(&home, "R/March.pdf"), invoice);
}

#[test]
fn nothing_inside_is_changed_and_private_names_stay_private() {
    let (home, mut server) = serving(&[]);
    let original = zip(&[("a.txt", b"words"), (".env", b"KEY=hush")]);
    home.write("R/a.zip", &original);
    let changes = [
        ("put", json!({ "path": "a.zip/a.txt", "content": "new" })),
        ("delete", json!({ "path": "a.zip/a.txt" })),
        ("move", json!({ "source_path": "a.zip/a.txt", "destination_path": "a.txt" })),
        ("copy", json!({ "source_path": "a.zip/.env", "destination_path": "plain.txt" })),
    ];
    for (operation, entry) in changes {
        assert_eq!(write(&mut server, operation, json!([entry]))[0]["status"], "error", "{operation}");
    }
    assert!(!server.refusal("read_file", json!({ "path": "a.zip/.env" })).contains("hush"));
    assert_eq!(bytes(&home, "R/a.zip"), original);
    assert!(!home.has("R/a.txt") && !home.has("R/plain.txt"));
}
