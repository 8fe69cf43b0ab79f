//! The index among processes that read it at any moment, and that may be killed.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]
#![expect(clippy::disallowed_methods, reason = "the files are the test's own")]

use std::fs;
use std::path::Path;

use porchlight_search::{Passage, WordIndex};

fn with_two_passages() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let writer = WordIndex::create(folder.path()).unwrap().writer().unwrap();
    for id in [1, 2] {
        let path = Path::new("a");
        writer.add(&Passage { id, path, extension: "txt", modified: 0, name: "a", body: "heron" }).unwrap();
    }
    writer.commit("both").unwrap();
    folder
}

fn remove_one(folder: &Path) -> String {
    let index = WordIndex::open(folder).unwrap();
    let writer = index.writer().unwrap();
    writer.remove(1);
    writer.commit("one").unwrap();
    index.label().unwrap()
}

#[test]
fn a_commit_that_was_killed_before_its_last_step_can_be_made_again() {
    let folder = with_two_passages();
    let list = folder.path().join("meta.json");
    let before = fs::read(&list).unwrap();
    remove_one(folder.path());
    fs::write(&list, before).unwrap();

    assert_eq!(remove_one(folder.path()), "one");
    assert!(WordIndex::open(folder.path()).unwrap().is_whole());
}
