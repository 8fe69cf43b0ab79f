//! Documents through the ordinary read tools, and the cache behind them.

use std::fs;

use serde_json::json;

use crate::common::*;
use crate::support::Home;
use crate::support::documents::{docx, pdf, xlsx};

fn long_pdf(pages: usize) -> Vec<u8> {
    // Lines that repeat from page to page would be taken for running headers.
    let word = |seed: usize| ["oak", "elm", "ash", "yew", "fir", "box", "bay"][seed % 7];
    let page = |page: usize| -> String {
        (0..12)
            .map(|line| {
                format!(
                    "The {} by the {} near the {} is tree {line} of plot {page}, and it needs water.\n",
                    word(page),
                    word(page / 7),
                    word(line + page / 49)
                )
            })
            .collect()
    };
    let pages: Vec<_> = (1..=pages).map(page).collect();
    pdf(&pages.iter().map(String::as_str).collect::<Vec<_>>())
}

#[test]
fn a_document_is_markdown_and_can_be_saved_without_passing_through_the_reply() {
    let (home, mut server) = serving(&[]);
    let file = pdf(&["The yearly report.", "Sales rose."]);
    home.write("R/report.pdf", &file);
    let markdown = server.call("read_file", json!({ "path": "report.pdf" }));
    assert_has(&markdown, &["Page 1", "The yearly report.", "Page 2", "Sales rose."]);
    assert_fields(
        &read(&mut server, "report.pdf", json!({})),
        json!({ "content": markdown, "mime_type": "application/pdf", "output_format_used": "markdown" }),
    );
    assert_eq!(decoded(&read(&mut server, "report.pdf", json!({ "format": "base64" }))["content"]), file);
    let saved = write(&mut server, "put", json!([{ "path": "report.md", "markdown_of": "report.pdf" }]));
    assert!(!saved.to_string().contains("Sales"));
    assert_eq!((home.read("R/report.md"), bytes(&home, "R/report.pdf")), (markdown, file));
}

#[test]
fn a_long_pdf_opens_with_an_outline_and_its_parts_join_up_exactly() {
    let (home, mut server) = serving(&[]);
    let path = home.write("R/long.pdf", long_pdf(150));
    let joined = parts(&mut server, "read_file", json!({ "path": path })).concat();
    let (outline, body) = joined.split_once("]\n\n").unwrap();
    assert_has(outline, &["Outline", "150 pages", "`pages`"]);
    assert!(body.len() > 100_000 && body == home.run(&["convert", &path]));

    let some = server.call("read_file", json!({ "path": path, "pages": "2,149-" }));
    assert_eq!(
        [1, 2, 3, 148, 149, 150].map(|page| some.contains(&format!("of plot {page},"))),
        [false, true, false, false, true, true]
    );
    assert_has(&server.refusal("read_file", json!({ "path": path, "pages": "151" })), &["150"]);
}

#[test]
fn the_outline_of_a_long_word_file_leads_to_each_heading() {
    let (home, mut server) = serving(&[]);
    let chapter = |number| format!("# Chapter {number}\n\n{}\n\n", "Many words follow. ".repeat(700));
    home.write("R/a.docx", docx(&(1..=4).map(chapter).collect::<String>()));
    let first = server.call("read_file", json!({ "path": "a.docx" }));
    let offset = first.split_once("# Chapter 4 (offset ").unwrap().1.split(')').next().unwrap();
    assert!(
        server.call("read_file", json!({ "path": "a.docx", "offset": offset })).starts_with("# Chapter 4\n")
    );
}

#[test]
fn a_sheet_or_a_range_can_be_chosen() {
    let (home, mut server) = serving(&[]);
    home.write("R/a.xlsx", xlsx("## Costs\n\n| Item | Price |\n|-|-|\n| Tea | $1,199.00 |\n| Jam | $2.00 |\n\n## Staff\n\n| Name |\n|-|\n| Ann |\n"));
    let mut part = |more| server.call("read_file", with(json!({ "path": "a.xlsx" }), more));
    let staff = part(json!({ "sheet": "staff" }));
    assert!(staff.contains("Ann") && !staff.contains("Tea"));
    let cell = part(json!({ "sheet": "Costs", "range": "B2" }));
    assert!(cell.contains("$1,199.00") && !cell.contains("Tea") && !cell.contains("$2.00"));
    assert_has(&part(json!({ "sheet": "Costs", "formulas": true })), &["| Tea | 1199 |"]);
    assert_has(
        &server.refusal("read_file", json!({ "path": "a.xlsx", "sheet": "Other" })),
        &["Costs", "Staff"],
    );
}

#[test]
fn a_scanned_page_is_named_and_shown_and_any_page_can_be_drawn() {
    let (home, mut server) = serving(&[]);
    home.write("R/a.pdf", pdf(&["The first page.", "", "The third page."]));
    let reply = server.attempt("read_file", json!({ "path": "a.pdf" }));
    assert_has(&reply.text, &["The first page.", "The third page.", "no text, attached as pictures: 2."]);
    assert_eq!(each(&json!(reply.content), "type"), ["text", "image"]);
    let drawn = server.attempt("read_file", json!({ "path": "a.pdf", "pages": "3-", "asImage": true }));
    assert_eq!(each(&json!(drawn.content), "type"), ["image"]);
}

#[test]
fn each_unreadable_document_gets_its_own_message_and_the_server_lives_on() {
    let (home, mut server) = serving(&[]);
    let word = docx("Readable after all.");
    for (name, contents, words) in [
        ("locked.pdf", LOCKED_PDF, "password"),
        ("empty.pdf", b"", "empty"),
        ("cut.docx", &word[..200], "damaged"),
        ("cut.pdf", b"%PDF-1.4\n1 0 obj\n<<", "damaged"),
        ("cut.doc", b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1\0\0\0\0", "damaged"),
    ] {
        assert_has(
            &server
                .refusal("read_file", json!({ "path": home.write(&format!("R/{name}"), contents) }))
                .replace(&home.path(&format!("R/{name}")), "FILE"),
            &["FILE", words],
        );
    }
    assert_has(
        &server.call("read_file", json!({ "path": home.write("R/misnamed.pdf", &word) })),
        &["Readable after all."],
    );
}

#[test]
fn previews_give_titles_and_flag_scans_and_locked_files() {
    let (home, mut server) = serving(&[("a.txt", "\nShopping\nleeks and tea")]);
    let sources = [
        "a.txt".to_owned(),
        home.write("R/b.docx", docx("# The lease\n\nIt **runs** for a year.")),
        home.write("R/c.pdf", pdf(&[""])),
        home.write("R/d.pdf", LOCKED_PDF),
    ];
    let results = server.json("read", json!({ "sources": sources, "preview": 17 }))["results"].take();
    assert_fields(&results[0], json!({ "title": "Shopping", "content": "Shopping leeks an" }));
    assert_fields(&results[1], json!({ "title": "The lease", "content": "The lease It runs" }));
    assert_has(text(&results[2]["note"]), &["Scanned"]);
    assert_eq!(results[3]["error_code"], "ERR_DOCUMENT_LOCKED");
}

#[test]
fn two_documents_are_compared_by_their_markdown() {
    let (home, mut server) = serving(&[]);
    let sources =
        [home.write("R/a.docx", docx("Rent is 900.")), home.write("R/b.docx", docx("Rent is 950."))];
    assert_has(
        text(
            &server.json("read", json!({ "operation": "diff", "sources": sources }))["results"]["diff_content"],
        ),
        &["-Rent is 900.\n+Rent is 950.\n"],
    );
}

#[test]
fn simultaneous_requests_share_one_conversion() {
    let home = Home::new();
    let path = home.write("R/a.pdf", long_pdf(10));
    let mut servers = [home.server(), home.server(), home.server()];
    let ids = servers.each_mut().map(|server| server.begin_call("read_file", json!({ "path": path })));
    for (server, id) in servers.iter_mut().zip(ids) {
        assert_has(&server.reply(id).unwrap().text, &["of plot 10,"]);
    }
    let [entry] = &home.list(&["cache", "list"])[..] else { panic!("there is not one entry") };
    assert_fields(entry, json!({ "source": path, "pages": 10, "hits": 2 }));
}

#[test]
fn a_changed_file_or_a_cut_short_entry_is_converted_again() {
    let (home, mut server) = serving(&[]);
    let time = days_ago(3);
    for words in ["Pay 100.", "Pay 999."] {
        set_modified(&home.write("R/a.pdf", pdf(&[words])), time);
        assert_has(&server.call("read_file", json!({ "path": "a.pdf" })), &[words]);
    }
    let files = fs::read_dir(home.path(".porchlight/cache")).unwrap().map(|entry| entry.unwrap().path());
    let entries: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|extension| extension == "md")).collect();
    assert!(!entries.is_empty());
    entries.iter().for_each(|entry| fs::write(entry, "<!--").unwrap());
    assert_has(&server.call("read_file", json!({ "path": "a.pdf" })), &["Pay 999."]);
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&fs::metadata(home.path(".porchlight")).unwrap()) & 0o077,
        0
    );
    home.run(&["cache", "clear"]);
    assert!(home.list(&["cache", "list"]).is_empty() && !entries.iter().any(|entry| entry.exists()));
}

#[test]
fn unsharing_a_folder_removes_its_conversions() {
    let home = Home::new();
    home.share(&[]);
    let (mut server, call) = (home.claude(), json!({ "path": home.write("R/a.pdf", pdf(&["Private."])) }));
    server.call("read_file", call.clone());
    assert_eq!(home.list(&["cache", "list"]).len(), 1);
    home.run(&["folders", "remove", &home.path("R")]);
    assert!(home.list(&["cache", "list"]).is_empty());
    assert!(!server.refusal("read_file", call).contains("Private."));
}

#[test]
fn a_note_on_the_whole_document_comes_with_any_part_of_it() {
    let (home, mut server) = serving(&[]);
    home.write("R/a.docx", docx(&format!("Rent is 800.\n\n{}", "Many words follow.\n\n".repeat(50))));
    let edits = json!([{ "oldText": "800", "newText": "900" }]);
    server.call("edit_document", json!({ "path": "a.docx", "edits": edits, "trackChanges": true }));
    for part in
        [json!({}), json!({ "tail": 3 }), json!({ "offset": 300 }), json!({ "startLine": 9, "endLine": 11 })]
    {
        let text = server.call("read_file", with(json!({ "path": "a.docx" }), part));
        assert_eq!(text.matches("has tracked changes").count(), 1, "{text}");
    }
    assert_has(text(&read(&mut server, "a.docx", json!({ "offset": 300 }))["note"]), &["tracked changes"]);
}

#[test]
fn a_page_named_as_a_workbook_is_read_as_one_and_edited_as_text() {
    let (_home, mut server) =
        serving(&[("bank.xls", "<table><tr><td>Item<td>Amount<tr><td>Tea<td>2.50</td></table>")]);
    server
        .call("edit_file", json!({ "path": "bank.xls", "edits": [{ "oldText": "Tea", "newText": "Jam" }] }));
    assert_has(&server.call("read_file", json!({ "path": "bank.xls" })), &["| 2 | Jam | 2.50 |"]);
}

#[test]
fn a_change_to_text_that_is_not_utf8_names_the_encoding_it_wrote() {
    let (home, mut server) = serving(&[("plain.txt", "Café au lait\n")]);
    home.write("R/old.txt", b"Caf\xe9 cr\xe8me au lait\n");
    let mut edit = |path| {
        server.call("edit_file", json!({ "path": path, "edits": [{ "oldText": "lait", "newText": "thé" }] }))
    };
    assert_has(&edit("old.txt"), &["written as windows-1252"]);
    assert!(!edit("plain.txt").contains("written as"));
    let appended =
        write(&mut server, "put", json!([{ "path": "old.txt", "content": "à", "write_mode": "append" }]));
    assert_has(&appended.to_string(), &["written as windows-1252"]);
}
