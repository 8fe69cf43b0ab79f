//! Making PDFs, changing formats and filling in PDF forms.

use serde_json::{Value, json};

use crate::common::*;
use crate::support::Peer;
use crate::support::documents::{docx, xlsx};
use crate::support::pdf::{form, pdf};

/// 64 by 96 when upright, stored on its side, taken on 14 July 2024 at a known place.
#[cfg(feature = "heic")]
const PHOTO: &[u8] = include_bytes!("../support/turned.heic");

fn convert(server: &mut Peer, sources: Value, destination: &str) -> String {
    server.call("convert_files", json!({ "sources": sources, "destination": destination }))
}

fn shown(server: &mut Peer, path: &str) -> String {
    server.call("read_file", json!({ "path": path }))
}

fn holds(bytes: &[u8], wanted: &[u8]) -> bool {
    bytes.windows(wanted.len()).any(|stretch| stretch == wanted)
}

#[test]
fn sources_are_joined_in_order_without_the_pages_left_out_and_one_undo_takes_it_back() {
    let (home, mut server) = serving(&[("note.md", "# Closing words\n")]);
    let original = pdf(&["Secret salary", "Second page", "Third page"]);
    home.write("R/a.pdf", &original);
    home.write("R/c.docx", docx("Dear accountant"));
    let sources = json!([{ "path": "c.docx" }, { "path": "a.pdf", "pages": "3,2", "rotate": 90 }, { "path": "note.md" }]);
    assert_has(&convert(&mut server, sources.clone(), "All.pdf"), &["4 pages"]);
    let text = shown(&mut server, "All.pdf");
    let places = ["Dear accountant", "Third page", "Second page", "Closing words"]
        .map(|words| text.find(words).unwrap());
    assert!(places.is_sorted(), "{text}");
    let joined = bytes(&home, "R/All.pdf");
    assert!(holds(&joined, b"Second page") && !holds(&joined, b"Secret"));
    assert_eq!(bytes(&home, "R/a.pdf"), original);

    assert_has(
        &server.refusal("convert_files", json!({ "sources": sources, "destination": "All.pdf" })),
        &["overwrite"],
    );
    let over_a_source = json!({ "sources": ["a.pdf"], "destination": "a.pdf", "overwrite": true });
    assert_has(&server.refusal("convert_files", over_a_source), &["never changed"]);
    server.call("undo", json!({}));
    assert!(!home.has("R/All.pdf"));
}

#[test]
fn markdown_written_as_a_pdf_reads_back_word_for_word() {
    let (home, mut server) = serving(&[]);
    let content = "Dear **Győző**, a [link](https://example.com) and more.\n\n![gone](no.png)\n";
    let made = write(&mut server, "put", json!([{ "path": "a.pdf", "content": content }]));
    assert_has(&made.to_string(), &["no.png is not shown"]);
    assert!(bytes(&home, "R/a.pdf").starts_with(b"%PDF"));
    assert_has(&shown(&mut server, "a.pdf"), &["Győző", "a [link](https://example.com) and more."]);
}

#[test]
fn sheets_become_csv_and_back_and_text_stays_text() {
    let (home, mut server) = serving(&[("in.csv", "Code,Note,Price\n007,=1+1,1.50\n")]);
    convert(&mut server, json!(["in.csv"]), "a.xlsx");
    assert_has(&shown(&mut server, "a.xlsx"), &["| 007 | =1+1 | 1.50 |"]);
    home.write("R/b.xlsx", xlsx("Item,Day\n\"Tea, green\",2026-03-05\n"));
    convert(&mut server, json!(["b.xlsx"]), "b.csv");
    assert_has(&home.read("R/b.csv"), &["\"Tea, green\",2026-03-05"]);
}

#[test]
fn with_a_folder_each_source_gets_a_file_and_pages_become_pictures() {
    let (home, mut server) = serving(&[("x/a.md", "One"), ("y/a.md", "Two")]);
    server.call(
        "convert_files",
        json!({ "sources": ["x/a.md", "y/a.md"], "destination": "Out", "format": "docx" }),
    );
    assert_eq!(
        ["Out/a.docx", "Out/a (2).docx"].map(|path| shown(&mut server, path).trim().to_owned()),
        ["One", "Two"]
    );
    home.write("R/two.pdf", pdf(&["First", "Second"]));
    convert(&mut server, json!(["two.pdf"]), "page.png");
    assert!(["R/page-1.png", "R/page-2.png"].iter().all(|path| bytes(&home, path).starts_with(b"\x89PNG")));
}

#[test]
#[cfg(feature = "heic")]
fn a_photo_stays_upright_and_keeps_its_date_and_a_smaller_copy_loses_its_place() {
    const PLACE_TAGS: [&[u8]; 2] = [b"\x88\x25\0\x04", b"\x25\x88\x04\0"];
    let (home, mut server) = serving(&[]);
    home.write("R/a.heic", PHOTO);
    assert_eq!(server.attempt("read_file", json!({ "path": "a.heic" })).content[0]["type"], "image");
    convert(&mut server, json!(["a.heic"]), "whole.png");
    server
        .call("convert_files", json!({ "sources": ["a.heic"], "destination": "small.png", "max_side": 48 }));
    for (name, size, has_place) in [("R/whole.png", [64, 96], true), ("R/small.png", [32, 48], false)] {
        let picture = bytes(&home, name);
        assert_eq!([picture[19], picture[23]], size);
        assert!(holds(&picture, b"2024:07:14 09:30:00"));
        assert_eq!(PLACE_TAGS.iter().any(|tag| holds(&picture, tag)), has_place);
    }
}

#[test]
#[cfg(feature = "heic")]
fn files_are_filed_by_when_they_were_taken_or_else_modified() {
    let (home, mut server) = serving(&[("In/old.txt", "old")]);
    home.write("R/In/a.heic", PHOTO);
    let mid_2001 = std::time::UNIX_EPOCH + std::time::Duration::from_secs(992_600_000);
    set_modified(&home.path("R/In/old.txt"), mid_2001);
    let entry = json!({ "source_path": "In", "destination_path": "Filed", "name_pattern": "*", "by_date": "YYYY/MM" });
    write(&mut server, "move", json!([entry]));
    assert!(home.has("R/Filed/2024/07/a.heic") && home.has("R/Filed/2001/06/old.txt"));
    server.call("undo", json!({}));
    assert!(home.has("R/In/a.heic") && !home.has("R/Filed"));
}

#[test]
fn a_result_that_is_not_what_its_name_says_gets_a_warning() {
    let (home, mut server) = serving(&[]);
    home.write("R/a.docx", docx("Words"));
    let results = [
        write(&mut server, "copy", json!([{ "source_path": "a.docx", "destination_path": "a.pdf" }])),
        write(
            &mut server,
            "put",
            json!([{ "path": "t.csv", "content": "| A | B |\n|---|---|\n| 1 | 2 |\n" }]),
        ),
    ];
    results.iter().for_each(|result| assert_has(&result.to_string(), &["convert_files"]));
    let honest =
        write(&mut server, "copy", json!([{ "source_path": "a.docx", "destination_path": "b.docx" }]));
    assert!(!honest.to_string().contains("convert_files"));
}

#[test]
fn a_form_is_filled_in_and_a_wrong_name_or_choice_lists_the_real_ones() {
    let (home, mut server) = serving(&[]);
    home.write("R/f.pdf", form());
    let call = |edits: Value| json!({ "path": "f.pdf", "edits": edits });
    assert_has(
        &server.refusal("edit_document", call(json!([{ "field": "Nme", "value": "x" }]))),
        &["Name", "Agree", "Land"],
    );
    assert_has(
        &server.refusal("edit_document", call(json!([{ "field": "Land", "value": "Peru" }]))),
        &["Hungary", "Austria"],
    );
    assert_eq!(bytes(&home, "R/f.pdf"), form());
    let edits = json!([{ "field": "name", "value": "Kovács Győző" }, { "field": "Agree", "value": true }, { "field": "Land", "value": "austria" }]);
    server.call("edit_document", call(edits));
    assert_has(&shown(&mut server, "f.pdf"), &["Kovács Győző", "Agree: [x]", "Land: Austria"]);
}

#[test]
fn signs_and_numbers_of_a_mail_mean_the_same_in_the_word_file() {
    let lines = ["- 50.00", "+ 20.00", "> 100 units", "__init__ &amp; [a](b)", "3. third", "7. seventh"];
    let (_home, mut server) =
        serving(&[("a.eml", &format!("From: a@example.com\nSubject: Sums\n\n{}\n", lines.join("\n\n")))]);
    convert(&mut server, json!(["a.eml"]), "a.docx");
    assert_has(&shown(&mut server, "a.docx"), &lines);
}

#[test]
fn a_wide_table_turns_the_page_and_keeps_its_figures_apart() {
    let (home, mut server) = serving(&[]);
    let months: Vec<String> = (1..=13).map(|month| format!("M{month}")).collect();
    let workbook = xlsx(&format!("{}\n{}\n", months.join(","), ["123456.78"; 13].join(",")));
    home.write("R/a.xlsx", workbook);
    assert_has(&convert(&mut server, json!(["a.xlsx"]), "a.pdf"), &["on their side"]);
    assert_eq!(shown(&mut server, "a.pdf").matches("| 123456.78").count(), 13);
}
