//! What a search finds, and what its reply says.

use std::fs;

use serde_json::{Value, json};

use crate::support::documents::{docx, pdf, xlsx};
use crate::support::{Home, Peer};
use crate::{found, names, search};

/// Makes the call that the first result offers.
fn read_on(server: &mut Peer, reply: &str) -> String {
    let offer = reply.lines().find_map(|line| line.trim().strip_prefix("Read on: ")).unwrap();
    let (tool, arguments) = offer.split_once(' ').unwrap();
    server.call(tool, serde_json::from_str(arguments).unwrap())
}

fn encoded_as_utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_passage_is_found_in_each_kind_of_file_with_its_place_and_the_call_that_reads_on() {
    let home = Home::new();
    let filler = "Nothing of note is said in this line.\n".repeat(400);
    home.write(
        "R/Lease.pdf",
        pdf(&["The parties agree as follows.", "The landlord keeps the deposit in escrow."]),
    );
    home.write("R/Minutes.docx", docx("# Garden\n\nPears.\n\n# Kitchen\n\nThe **samovar** is mended."));
    home.write("R/Costs.xlsx", xlsx("## Spring\n\n| Item | Cost |\n|---|---|\n| Wheelbarrow | 80 |"));
    home.write(
        "R/Note.eml",
        "From: a@example.com\r\nMIME-Version: 1.0\r\nSubject: Keys\r\n\r\nUnder the flowerpot.\r\n",
    );
    home.write("R/Page.html", "<html><body><h1>Trip</h1><p>Bring an <b>umbrella</b>.</p></body></html>");
    home.write("R/Diary.txt", format!("{filler}Saw a kingfisher.\n"));
    let mut server = home.server();

    for (word, name, place) in [
        ("escrow", "Lease.pdf", "Page 2"),
        ("samovar", "Minutes.docx", "Under “Kitchen”"),
        ("wheelbarrow", "Costs.xlsx", "Sheet Spring"),
        ("flowerpot", "Note.eml", ""),
        ("umbrella", "Page.html", "Under “Trip”"),
        ("kingfisher", "Diary.txt", ""),
    ] {
        let reply = search(&mut server, word);
        assert_eq!(names(&reply), [name]);
        assert!(reply.lines().next().unwrap().contains(place), "{reply}");
        assert!(reply.lines().nth(1).unwrap().to_lowercase().contains(word), "{reply}");
        let text = read_on(&mut server, &reply).to_lowercase();
        assert!(
            text.contains(word) && text.len() < 5000 && !text.contains("parties") && !text.contains("pears"),
            "{text}"
        );
    }
    assert_eq!(home.list(&["cache", "list"]).len(), 5, "only the five documents that were read are cached");
}

#[test]
fn case_accents_endings_phrases_prefixes_and_scripts_without_spaces_work() {
    let home = Home::new();
    home.write("R/a.txt", "The Café was renting rooms for a generation.");
    home.write("R/b.txt", "Rooms renting? The gene was not at the cafe\u{301}.");
    home.write("R/chinese.txt", "房东同意退还全部押金。");
    home.write("R/japanese.txt", encoded_as_utf16("来週、東京で会議があります。"));
    home.write("R/legacy.txt", b"Cr\xE8me br\xFBl\xE9e, s'il vous pla\xEEt, \xE0 c\xF4t\xE9.");
    let mut server = home.server();

    for (query, expected) in [
        ("CAFE", &["a.txt", "b.txt"][..]),
        ("rented room", &["a.txt", "b.txt"]),
        ("\"renting rooms\"", &["a.txt"]),
        ("“rooms renting”", &["b.txt"]),
        ("generati*", &["a.txt"]),
        ("gen*", &["a.txt", "b.txt"]),
        ("押金", &["chinese.txt"]),
        ("房东押金", &["chinese.txt"]),
        ("金押", &[]),
        ("東京", &["japanese.txt"]),
        ("creme brulee", &["legacy.txt"]),
    ] {
        assert_eq!(found(&mut server, query), expected, "{query}");
    }
    assert!(search(&mut server, "押金").contains("房东同意退还全部押金。"));
}

#[test]
fn a_prefix_matches_only_the_start_of_a_word_and_the_snippet_shows_that_word() {
    let home = Home::new();
    let filler = "Nothing else happened. ".repeat(40);
    home.write("R/a.txt", format!("The car is red. My car is old. {filler} We bought a carpet by e-mail."));
    home.write("R/b.txt", "The car hit an escarpment. 房东同意退还全部押金。");
    let mut server = home.server();
    for (query, file) in
        [("carp*", "a.txt"), ("E-MAI*", "a.txt"), ("red carpe*", "a.txt"), ("退还*", "b.txt")]
    {
        assert_eq!(found(&mut server, query), [file], "{query}");
    }
    let words =
        "running generalizations hopefulness dependencies adjustment operator electricity ponies controlled";
    home.write("R/c.txt", words);
    for word in words.split(' ') {
        for length in 4..=word.len() {
            assert_eq!(found(&mut server, &format!("{}*", &word[..length])), ["c.txt"], "{word}, {length}");
        }
    }
    let reply = search(&mut server, "carpet*");
    assert!(reply.contains("a carpet") && !reply.contains("My "), "{reply}");
}

#[test]
fn no_query_is_a_syntax_error() {
    let home = Home::new();
    home.write("R/a.txt", "salt AND pepper, NOT sugar");
    let mut server = home.server();
    for query in [
        "\"salt", "salt)", "(salt", "salt AND", "NOT salt", "-salt", "^salt", "salt'", "salt\0", "salt\"\"",
        "salt**",
    ] {
        assert_eq!(found(&mut server, query), ["a.txt"], "{query}");
    }
    for query in [
        "*",
        "\"\"",
        "()",
        "body:x",
        "NEAR(a b)",
        "'; DROP TABLE files; --",
        "😀",
        "\u{200b}",
        "\u{301}",
        "ͺ*",
        &"x ".repeat(5000),
    ] {
        assert!(search(&mut server, query).contains("No matches found"), "{query}");
    }
    assert!(server.refusal("search_documents", json!({ "query": " " })).contains("empty"));
}

#[test]
fn words_in_order_rank_first_names_count_and_a_whole_question_finds_its_answer() {
    let home = Home::new();
    home.write("R/apart.txt", "Deposit the cheque. Security is tight. Deposit it. Security again.");
    home.write(
        "R/letter.txt",
        format!("{} Your landlord will return the security deposit.", "Dear tenant.".repeat(40)),
    );
    home.write("R/Holidays/Lisbon tram.jpg", b"\xFF\xD8\xFF\xE0\0\x10JFIF\0");
    let mut server = home.server();

    assert_eq!(names(&search(&mut server, "security deposit")), ["letter.txt", "apart.txt"]);
    assert_eq!(names(&search(&mut server, "holiday lisbon")), ["Lisbon tram.jpg"]);
    let reply = search(&mut server, "find the letter where the landlord mentions the deposit");
    assert_eq!(names(&reply)[0], "letter.txt");
    assert!(reply.contains("No passage has all of the words"), "{reply}");
}

#[test]
fn filters_and_paging_narrow_the_results() {
    let home = Home::new();
    home.write("R/old/a.txt", "leeks");
    home.write("R/older/b.pdf", pdf(&["Buy some leeks for the soup."]));
    let long_ago = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_000_000_000);
    fs::File::options()
        .write(true)
        .open(home.write("R/c.md", "leeks"))
        .unwrap()
        .set_modified(long_ago)
        .unwrap();
    let mut server = home.server();
    let mut with = |mut arguments: Value| {
        arguments["query"] = "leek".into();
        server.call("search_documents", arguments)
    };

    assert_eq!(names(&with(json!({ "folder": "old" }))), ["a.txt"]);
    assert_eq!(names(&with(json!({ "kind": "PDF" }))), ["b.pdf"]);
    assert_eq!(names(&with(json!({ "kind": "text", "modified_after": "2002-01-01" }))), ["a.txt"]);
    assert_eq!(names(&with(json!({ "modified_before": "2002-01-01" }))), ["c.md"]);
    let (all, first) = (with(json!({})), with(json!({ "limit": 2 })));
    let rest =
        with(serde_json::from_str(first.rsplit_once(" with ").unwrap().1.trim_end_matches(']')).unwrap());
    assert_eq!([names(&first), names(&rest)].concat(), names(&all));
}

#[test]
fn a_reply_owns_up_to_what_could_not_be_searched() {
    let home = Home::new();
    home.write("R/scan.pdf", pdf(&[""]));
    home.write("R/odd.txt", "leeks\0");
    home.write("R/broken.docx", &docx("Leeks.")[..300]);
    cfb::create(home.path("R/locked.xlsx")).unwrap().create_stream("EncryptedPackage").unwrap();
    home.write("R/app/Cargo.toml", "");
    for folder in ["node_modules", ".git", "app/target"] {
        home.write(&format!("R/{folder}/a.txt"), "leeks");
    }
    let reply = search(&mut home.server(), "leeks");
    assert!(names(&reply).is_empty(), "{reply}");
    assert!(
        reply.contains("1 file (not text)") && reply.contains("programmer's tools, 2 folders"),
        "{reply}"
    );
    assert!(reply.contains("1 file (locked with a password)") && reply.contains("locked.xlsx"), "{reply}");
    assert!(reply.contains("1 file (scanned pages with no text)") && reply.contains("scan.pdf"), "{reply}");
    assert!(reply.contains("1 file (damaged or unreadable)") && reply.contains("broken.docx"), "{reply}");
}

#[test]
fn a_reply_says_what_was_searched_instead_and_merges_other_wordings() {
    let home = Home::new();
    home.write("R/a.txt", "Your motor policy.");
    home.write("R/b.txt", "Ihr Versicherungsschein.");
    let mut server = home.server();
    let reply = search(&mut server, "moter polcy");
    assert!(reply.contains("“motor” for “moter”") && reply.contains("“policy” for “polcy”"), "{reply}");
    let reply = server
        .call("search_documents", json!({ "query": "car cover", "also": ["motor policy", "Versicherung"] }));
    assert_eq!(names(&reply).len(), 2);
    assert!(reply.contains("all the words of “car cover”"), "{reply}");
}

#[test]
fn a_reply_says_when_a_file_has_more_passages_and_gives_them_if_asked_about_that_file() {
    let home = Home::new();
    let path = home.write("R/log.txt", format!("A walrus. {}\n\n", "And so on. ".repeat(300)).repeat(5));
    home.write("R/bank.csv", "Date,Payee\n2023-01-01,Grocer\n2023-01-02,Plumber\n2023-01-03,Baker\n");
    let mut server = home.server();
    let reply = search(&mut server, "walrus");
    assert!(names(&reply).len() == 2 && reply.contains("More passages match in log.txt"), "{reply}");
    assert_eq!(
        names(&server.call("search_documents", json!({ "query": "walrus", "folder": path }))).len(),
        5
    );
    assert!(
        server.call("search_documents", json!({ "query": "walrus", "offset": 9 })).contains("only 2 results")
    );
    assert_eq!(search(&mut server, "plumber").lines().nth(1).unwrap().trim(), "2023-01-02,Plumber");
}

#[test]
fn a_query_that_is_too_long_to_be_searched_whole_says_so() {
    let home = Home::new();
    home.write("R/a.txt", "salt and pepper");
    let mut server = home.server();
    let words = |count| String::from_iter((0..count).map(|number| format!("{number} ")));
    for (query, is_too_long) in [(words(95), false), (words(96), true), ("x".repeat(2000), true)] {
        let reply = search(&mut server, &format!("salt {query}"));
        assert_eq!(reply.contains("only its start was searched for"), is_too_long, "{reply}");
    }
}
