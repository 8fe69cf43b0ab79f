//! A damaged history is mended in one step.

use std::fs;

use serde_json::json;

use crate::calls::*;
use crate::disk::tree;
use crate::support::Home;

/// A history of 300 calls, the first of which deleted `only.txt`, cut to this share of its length.
fn truncated(share: f64) -> Home {
    let home = Home::new();
    home.write("R/only.txt", "the only copy");
    home.write("R/a.txt", "needle");
    home.share(&[]);
    let mut server = home.claude();
    server.does(delete("only.txt"));
    (1..300).for_each(|_| drop(server.does(read("a.txt"))));
    drop(server);
    home.history_database().execute_batch("PRAGMA wal_checkpoint(truncate)").unwrap();
    let file = fs::File::options().write(true).open(home.path(".porchlight/history/history.db")).unwrap();
    file.set_len((file.metadata().unwrap().len() as f64 * share) as u64).unwrap();
    home
}

#[test]
fn the_window_mends_it_and_saves_what_can_be_saved() {
    let home = truncated(0.85);
    let (mut server, mut window) = (home.claude(), home.sidecar());
    server.is_refused(put("b.txt", "b"), "damaged");
    assert_eq!(window.ask("status", json!({}))["attention"]["remedy"]["type"], "repair_history");
    let repair = window.ask("repair_history", json!({}));
    assert!((50..300).contains(&repair["entries"].as_u64().unwrap()), "{repair}");
    assert!(fs::exists(repair["set_aside"].as_str().unwrap()).unwrap());
    server.does(put("b.txt", "b"));
    assert_says(&server.does(("search_documents", json!({ "query": "needle" }))), "a.txt");
    server.does(undo_all());
    assert_eq!(home.names(), ["a.txt", "only.txt"]);
}

#[test]
fn when_nothing_can_be_read_the_undo_copies_are_kept_all_the_same() {
    for home in [truncated(0.001), truncated(0.0)] {
        let copies = tree(home.path(".porchlight/undo"));
        assert_says(
            &String::from_utf8_lossy(&home.attempt(&["doctor"]).stdout),
            "porchlight doctor --repair",
        );
        home.attempt(&["doctor", "--repair"]);
        home.claude().does(mkdir("new"));
        assert!(copies.len() > 1);
        let now = tree(home.path(".porchlight/undo"));
        assert!(copies.iter().all(|(path, copy)| now.get(path) == Some(copy)));
    }
}
