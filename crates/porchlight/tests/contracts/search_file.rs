//! The file-search server's `search_file` and `question`.

use serde_json::json;

use crate::common::*;
use crate::site::{Site, respond};
use crate::support::Home;
use crate::support::documents::pdf;

#[test]
fn matching_lines_are_counted_numbered_and_trimmed() {
    let (_home, mut server) = serving(&[("a.txt", "  Tea (hot) and tea  \r\ncoffee\r\nTEA\r\n")]);
    let mut search = |more| server.call("search_file", with(json!({ "filepath": "a.txt" }), more));
    assert_eq!(
        search(json!({ "keyword": "tea" })),
        "Found 2 match(es) for keyword \"tea\" in file: a.txt\n\nLine 1: Tea (hot) and tea\nLine 3: TEA"
    );
    assert!(search(json!({ "keyword": "TEA", "caseSensitive": true })).ends_with("a.txt\n\nLine 3: TEA"));
    assert!(search(json!({ "keyword": "(hot" })).starts_with("Found 1 "));
    assert_eq!(search(json!({ "keyword": "t.a" })), "No matches found for keyword \"t.a\" in file: a.txt");
}

#[test]
fn failures_begin_with_error() {
    let (home, mut server) = serving(&[]);
    let mut refusal =
        |path: &str, keyword| server.refusal("search_file", json!({ "filepath": path, "keyword": keyword }));
    assert_eq!(refusal("gone.txt", "a"), "Error: File not found: gone.txt");
    assert!(refusal(".", "a").starts_with("Error: Failed to read file: "));
    assert!(refusal("a.txt", "").starts_with("Error: keyword"));
    assert!(refusal(&home.write("OUT/a.txt", "a"), "a").starts_with("Error: Access denied"));
}

#[test]
fn it_sees_inside_a_document_and_owns_up_to_scanned_pages() {
    let (home, mut server) = serving(&[]);
    home.write("R/a.pdf", pdf(&["The lease.", "", "The deposit is 900."]));
    assert_has(
        &server.call("search_file", json!({ "filepath": "a.pdf", "keyword": "deposit" })),
        &["The deposit is 900. [Page 3]", "1 scanned page"],
    );
}

#[test]
fn question_is_listed_once_a_service_is_set_and_posts_to_it() {
    let service = Site::start(|request, stream| match request.body.as_str() {
        r#"{"question":"When \"open\"?"}"# => {
            respond(stream, 200, "Content-Type: application/json", r#"{"answer":"At nine."}"#)
        }
        r#"{"question":"plain"}"# => respond(stream, 200, "Content-Type: text/plain", "Just text."),
        _ => respond(stream, 500, "Content-Type: text/plain", "Broken."),
    });
    let home = Home::new();
    assert_has(&home.server().refusal("question", json!({ "question": "Hello?" })), &["CHAT_SERVER_URL"]);
    let mut server =
        server_with(&home, &["--tools", "search"], &[("CHAT_SERVER_URL", &service.url("/ask?key=sesame"))]);
    assert_eq!(each(&server.ask("tools/list", json!({}))["tools"], "name"), ["search_file", "question"]);
    assert_eq!(server.call("question", json!({ "question": "When \"open\"?" })), "At nine.");
    assert_has(&service.requests()[0].head, &["post /ask?key=sesame ", "content-type: application/json"]);
    assert_eq!(server.call("question", json!({ "question": "plain" })), "Just text.");
    let failure = server.refusal("question", json!({ "question": "other" }));
    assert!(failure.contains("500") && !failure.contains("sesame"), "{failure}");
}

#[test]
fn a_keyword_is_found_however_its_spaces_accents_and_line_ends_are_stored() {
    let (_home, mut server) = serving(&[("a.txt", "Menu\rCafe\u{301}\u{a0}noir\rCafé noir\r")]);
    for keyword in ["CAFÉ noir", "cafe\u{301} noir"] {
        let found = server.call("search_file", json!({ "filepath": "a.txt", "keyword": keyword }));
        assert!(found.ends_with("\n\nLine 2: Cafe\u{301}\u{a0}noir\nLine 3: Café noir"), "{found}");
    }
}
