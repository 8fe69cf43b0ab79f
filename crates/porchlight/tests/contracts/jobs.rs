//! Six everyday jobs, each done from the replies alone, within its budget of calls and bytes.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Read, Write};
use std::path::Path;

use serde_json::{Value, json};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::common::*;
use crate::support::documents::{docx, pdf, xlsx};
use crate::support::{Home, Peer};

/// Keeps count of what a job costs.
struct Assistant {
    server: Peer,
    calls: usize,
    bytes: usize,
}

impl Assistant {
    fn new(home: &Home) -> Self {
        Self { server: home.server(), calls: 0, bytes: 0 }
    }

    #[track_caller]
    fn call(&mut self, tool: &str, arguments: Value) -> String {
        let reply = self.server.call(tool, arguments);
        (self.calls, self.bytes) = (self.calls + 1, self.bytes + reply.len());
        reply
    }

    #[track_caller]
    fn json(&mut self, tool: &str, arguments: Value) -> Value {
        serde_json::from_str(&self.call(tool, arguments)).unwrap()
    }

    /// The paths in a compact `find`.
    #[track_caller]
    fn find(&mut self, filters: Value) -> Vec<String> {
        let found = self.json("find", with(json!({ "path": ".", "compact": true }), filters));
        found["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(|line| text(line).split(" | ").next().unwrap().to_owned())
            .collect()
    }

    #[track_caller]
    fn assert_within(&self, calls: usize, bytes: usize) {
        println!("{} calls, {} bytes of replies", self.calls, self.bytes);
        assert!(self.calls <= calls && self.bytes <= bytes);
    }
}

/// Each file's contents by its path below `folder`, with forward slashes. An empty folder counts as a file.
fn contents(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        let inside = if entry.path().is_dir() { contents(&entry.path()) } else { BTreeMap::new() };
        if inside.is_empty() {
            files.insert(name.clone(), fs::read(entry.path()).unwrap_or_default());
        }
        files.extend(inside.into_iter().map(|(path, bytes)| (format!("{name}/{path}"), bytes)));
    }
    files
}

#[test]
fn sort_400_files_by_kind_set_duplicates_aside_and_take_it_all_back() {
    const KINDS: [(&str, &str); 8] = [
        ("jpg", "Pictures"),
        ("PNG", "Pictures"),
        ("pdf", "Documents"),
        ("docx", "Documents"),
        ("xlsx", "Sheets"),
        ("csv", "Sheets"),
        ("mp3", "Music"),
        ("zip", "Archives"),
    ];
    let (home, mut sorted) = (Home::new(), BTreeMap::new());
    for number in 0..400 {
        let ((extension, folder), is_copy) = (KINDS[number % 8], number >= 360);
        let (name, data) = (
            format!("Download from the web 2026-03-{number:03}.{extension}"),
            format!("contents {:03}", number % 360),
        );
        set_modified(&home.write(&format!("R/{name}"), &data), days_ago(if is_copy { 1 } else { 9 }));
        sorted.insert(format!("{}/{name}", if is_copy { "Duplicates" } else { folder }), data.into_bytes());
    }
    let (folder, mut assistant) = (home.root.join("R"), Assistant::new(&home));
    let before = contents(&folder);

    let survey = assistant.json("find", json!({ "path": ".", "compact": true, "max_results": 0 }));
    let duplicates = assistant.json("find", json!({ "path": ".", "duplicates": true }));
    assert_fields(&duplicates["totals"], json!({ "groups": 40, "wasted_bytes": 40 * 12 }));
    let copies = duplicates["results"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|group| &group["paths"].as_array().unwrap()[1..]);
    let mut entries: Vec<_> =
        copies.map(|path| json!({ "source_path": path, "destination_path": "Duplicates/" })).collect();
    for (extension, _) in
        text(&survey["totals"]["by_extension"]).split(", ").filter_map(|count| count.split_once(' '))
    {
        let (_, kind) = KINDS.iter().find(|(known, _)| known.eq_ignore_ascii_case(extension)).unwrap();
        entries.push(
            json!({ "source_path": ".", "name_pattern": format!("*.{extension}"), "destination_path": kind }),
        );
    }
    let moved = assistant.json("write", json!({ "operation": "move", "entries": entries }));
    assert!(contents(&folder) == sorted);
    assistant.call("undo", json!({ "id": moved["undo_id"] }));
    assert!(contents(&folder) == before);
    assistant.assert_within(6, 40_000);
}

#[test]
fn total_a_column_across_five_workbooks_to_the_cent() {
    let (home, mut total) = (Home::new(), 0);
    for (book, rows) in [20_000, 30, 45, 12, 300].into_iter().enumerate() {
        let amounts: Vec<u64> = (0..rows).map(|row| (row * 7919 + book as u64) % 100_000).collect();
        let line = |name: &str, cents: u64| format!("{name},{}.{:02}\n", cents / 100, cents % 100);
        let (lines, sum): (String, u64) =
            (amounts.iter().map(|&cents| line("Sale", cents)).collect(), amounts.iter().sum());
        home.write(
            &format!("R/shop {book}.xlsx"),
            xlsx(&format!("Item,Amount\n{lines}{}", line("Total", sum))),
        );
        total += sum;
    }
    let mut assistant = Assistant::new(&home);
    let books = assistant.find(json!({ "name_pattern": "*.xlsx" }));
    let totals = assistant.json("read", json!({ "sources": books, "summarize": { "column": "Amount" } }));
    assert_fields(
        &totals["overall"],
        json!({ "files": 5, "count": 20_387, "sum": format!("{}.{:02}", total / 100, total % 100) }),
    );
    assistant.assert_within(2, 5_000);
}

#[test]
fn rename_60_pdfs_after_their_contents() {
    let (home, mut renamed) = (Home::new(), BTreeMap::new());
    for number in 0..60 {
        let title =
            format!("Invoice {} from {}", 7000 + number * 13, ["Oakley", "Birch", "Hazel"][number % 3]);
        let file =
            pdf(&[&format!("{title}\n\n{}", "Please pay the amount below within thirty days.\n".repeat(9))]);
        home.write(&format!("R/scan_{number:04}.pdf"), &file);
        renamed.insert(format!("{title}.pdf"), file);
    }
    let mut assistant = Assistant::new(&home);
    let scans = assistant.find(json!({ "name_pattern": "*.pdf" }));
    let (mut entries, mut next) = (Vec::new(), Some(json!({ "sources": scans, "preview": 200 })));
    while let Some(arguments) = next {
        let previews = assistant.json("read", arguments);
        let rename = |preview: &Value| json!({ "source_path": preview["source"], "destination_path": format!("{}.pdf", text(&preview["title"])) });
        entries.extend(previews["results"].as_array().unwrap().iter().map(rename));
        next = previews["note"].as_str().and_then(continuation);
    }
    assistant.json("write", json!({ "operation": "move", "entries": entries }));
    assert!(contents(&home.root.join("R")) == renamed);
    assistant.assert_within(5, 60_000);
}

#[test]
fn the_20_largest_files_and_what_changed_last_week() {
    let home = Home::new();
    let (name, size) =
        (|number: u64| format!("folder {}/file {number}.dat", number % 7), |number: u64| number * 37 % 301);
    for number in 0..300 {
        let age = if number % 25 == 0 { number / 50 } else { 9 + number };
        let time = days_ago(age) - std::time::Duration::from_secs(number * 10);
        set_modified(&home.write(&format!("R/{}", name(number)), vec![b'x'; size(number) as usize]), time);
    }
    let (mut assistant, mut by_size) = (Assistant::new(&home), Vec::from_iter(0..300));
    by_size.sort_by_key(|&number| std::cmp::Reverse(size(number)));
    let named = |numbers: &[u64]| numbers.iter().map(|&number| native(&name(number))).collect::<Vec<_>>();
    assert_eq!(assistant.find(json!({ "sort_by": "size", "max_results": 20 })), named(&by_size[..20]));
    assert_eq!(
        assistant.find(json!({ "sort_by": "modified", "modified_after": "7 days ago" })),
        named(&Vec::from_iter((0..300).step_by(25)))
    );
    assistant.assert_within(2, 4_000);
}

#[test]
fn find_a_passage_in_200_documents_and_quote_it_with_its_page() {
    const PASSAGE: &str = "The landlord returns the deposit within fourteen days of the last key.";
    let home = Home::new();
    for number in 0..200 {
        let filler = format!(
            "Letter {number} tells the {} about the garden.",
            ["landlord", "bank", "school"][number % 3]
        );
        match number % 4 {
            _ if number == 120 => {
                home.write("R/letter 120.pdf", pdf(&[&filler, "Nothing of note.", PASSAGE]))
            }
            0 => home.write(&format!("R/letter {number}.pdf"), pdf(&[&filler, "A deposit was paid."])),
            1 if number < 40 => home.write(&format!("R/letter {number}.docx"), docx(&filler)),
            _ => home.write(&format!("R/letter {number}.txt"), &filler),
        };
    }
    let mut assistant = Assistant::new(&home);
    let found = assistant.call("search_documents", json!({ "query": "landlord returns deposit" }));
    assert_has(found.lines().next().unwrap(), &[&home.path("R/letter 120.pdf"), "Page 3"]);
    let read_on = found.lines().find_map(|line| line.trim().strip_prefix("Read on: read_file ")).unwrap();
    assert_has(&assistant.call("read_file", serde_json::from_str(read_on).unwrap()), &["Page 3", PASSAGE]);
    assistant.assert_within(2, 8_000);
}

#[test]
fn change_a_name_throughout_a_word_file() {
    let home = Home::new();
    let mut parts =
        unzipped(&docx("# For Ann Miller\n\nDear **Ann** Miller,\n\n| Name |\n|-|\n| Ann Mil*ler* |\n"));
    let namespace = "http://schemas.openxmlformats.org";
    let header = format!(
        r#"<w:hdr xmlns:w="{namespace}/wordprocessingml/2006/main"><w:p><w:r><w:t>Ann Miller</w:t></w:r></w:p></w:hdr>"#
    );
    parts.insert("word/header9.xml".into(), header);
    for (part, end, added) in [
        ("[Content_Types].xml", "</Types>", r#"<Override PartName="/word/header9.xml" ContentType="application/vnd.openxmlformats-officedocument.wordprocessingml.header+xml"/>"#.to_owned()),
        ("word/_rels/document.xml.rels", "</Relationships>", format!(r#"<Relationship Id="header9" Type="{namespace}/officeDocument/2006/relationships/header" Target="header9.xml"/>"#)),
        ("word/document.xml", "</w:sectPr>", r#"<w:headerReference w:type="default" r:id="header9"/>"#.to_owned()),
    ] {
        parts.insert(part.into(), parts[part].replace(end, &(added + end)));
    }
    let mut package = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in &parts {
        package.start_file(name, SimpleFileOptions::default()).unwrap();
        package.write_all(xml.as_bytes()).unwrap();
    }
    let path = home.write("R/offer.docx", package.finish().unwrap().into_inner());

    let mut assistant = Assistant::new(&home);
    assistant.call("edit_document", json!({ "path": path, "edits": [{ "oldText": "Ann Miller", "newText": "Eva Stone", "replaceAll": true }] }));
    assistant.assert_within(1, 2_000);
    let (markdown, after) = (home.run(&["convert", &path]), unzipped(&bytes(&home, "R/offer.docx")));
    assert_has(&markdown, &["# For Eva Stone", "Dear **Eva** Stone,"]);
    assert!(
        !markdown.contains("Ann")
            && !markdown.contains("ler")
            && after["word/header9.xml"].contains("Eva Stone"),
        "{markdown}"
    );
    let changed: Vec<_> = parts.keys().filter(|name| parts[*name] != after[*name]).collect();
    assert_eq!(changed, ["word/document.xml", "word/header9.xml"]);
}

fn unzipped(file: &[u8]) -> BTreeMap<String, String> {
    let mut archive = ZipArchive::new(Cursor::new(file)).unwrap();
    let part = |index| {
        let (mut part, mut xml) = (archive.by_index(index).unwrap(), String::new());
        part.read_to_string(&mut xml).unwrap();
        (part.enclosed_name().unwrap().to_str().unwrap().replace('\\', "/"), xml)
    };
    (0..ZipArchive::new(Cursor::new(file)).unwrap().len()).map(part).collect()
}
