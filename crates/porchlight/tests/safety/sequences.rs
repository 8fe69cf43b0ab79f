//! Any sequence of tool calls, then undoing all of them, gives back the identical tree.

use std::cell::Cell;
use std::fs;

use proptest::collection::vec;
use proptest::prelude::any;
use proptest::sample::{Index, select};
use serde_json::json;

use crate::calls::*;
use crate::disk::{Item, Tree, assert_same, set_mode, set_modified, time};
use crate::proof::{for_all, scaled};
use crate::support::Home;

pub const NEW_NAMES: [&str; 8] = [
    "new.txt",
    "Notes.txt",
    "a.txt",
    "sub",
    "deep/er/file.txt",
    "日本 語.txt",
    "Re\u{301}sume\u{301}.txt",
    "docs",
];

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Create,
    Overwrite,
    Append,
    Edit,
    Cut,
    Mkdir,
    Touch,
    Delete,
    Copy,
    CopyOver,
    Move,
    MoveOver,
    MoveMatching,
    Batch,
    Pack,
    Unpack,
    Undo,
}

#[rustfmt::skip]
pub const KINDS: &[Kind] = {
    use Kind::*;
    &[Create, Overwrite, Append, Edit, Cut, Mkdir, Touch, Delete, Copy, CopyOver, Move, MoveOver, MoveMatching, Batch, Pack, Unpack, Undo]
};

pub fn furnish(home: &Home) {
    let files = [
        ("a.txt", 0o644),
        ("run.sh", 0o755),
        ("docs/private.txt", 0o600),
        ("docs/locked.txt", 0o444),
        ("docs/sub/Résumé.txt", 0o640),
        ("photos/a.txt", 0o644),
    ];
    for (number, (name, mode)) in (0..).zip(files) {
        let path = home.write(&format!("R/{name}"), format!("top {name}\r\nline {number}\r\n"));
        set_modified(&path, time(1_500_000_000 + number) + std::time::Duration::from_micros(number));
        set_mode(path, mode);
    }
    fs::create_dir(home.path("R/empty")).unwrap();
    set_mode(home.path("R/empty"), 0o700);
    fs::hard_link(home.path("R/a.txt"), home.path("R/photos/twin.txt")).unwrap();
    for (link, target) in [("R/docs/link.txt", "../a.txt"), ("R/shortcut", "docs"), ("R/dangling", "nowhere")]
    {
        home.try_link(link, target);
    }
}

/// A call of this kind on items that are there now, so that most calls succeed.
pub fn call(kind: Kind, [first, second, third]: [Index; 3], tree: &Tree, number: usize) -> Call {
    let pick = |index: Index, wanted: &dyn Fn(&str, &Item) -> bool| {
        let paths: Vec<_> = tree.iter().filter(|(path, item)| wanted(path, item)).collect();
        if paths.is_empty() { "missing".to_owned() } else { index.get(&paths).0.clone() }
    };
    let item = |index| pick(index, &|_, _| true);
    let file = |index| pick(index, &|_, item| !matches!(item, Item::Folder { .. }));
    let folder = |index| pick(index, &|_, item| matches!(item, Item::Folder { .. }));
    let inside = if second.index(3) == 0 { ".".to_owned() } else { folder(second) };
    let (new, text) =
        (format!("{inside}/{}", third.get(&NEW_NAMES)), format!("top {number}\nline {number}\n"));
    match kind {
        Kind::Create => put(&new, &text),
        Kind::Overwrite => ("write_file", json!({ "path": file(first), "content": text })),
        Kind::Append => append(&file(first), "more\n"),
        Kind::Edit => edit(&file(first), "top", &format!("top {number}")),
        Kind::Cut => cut(&file(first), "line", &file(second), "top"),
        Kind::Mkdir => mkdir(&new),
        Kind::Touch => touch(&if first.index(2) == 0 { file(third) } else { new }),
        Kind::Delete => delete(&item(first)),
        Kind::Copy => copy(&item(first), &new),
        Kind::CopyOver => overwriting(copy(&item(first), &item(second))),
        Kind::Move => rename(&item(first), &new),
        Kind::MoveOver => overwriting(rename(&file(first), &file(second))),
        Kind::MoveMatching => batch(
            "move",
            [
                json!({ "source_path": folder(first), "destination_path": inside, "name_pattern": "*.txt", "on_conflict": "keep_both" }),
            ],
        ),
        Kind::Batch => batch(
            "put",
            [file(first), new, file(first)]
                .map(|path| json!({ "content": format!("top {path}"), "path": path })),
        ),
        Kind::Pack => overwriting(pack(&item(first), third.get::<&str>(&["x.zip", "x.tar", "x.tgz"]))),
        Kind::Unpack => overwriting(unpack(&pick(first, &|path, _| path.starts_with("x.")), &inside)),
        Kind::Undo => undo(),
    }
}

#[test]
fn proof_any_sequence_of_calls_can_be_undone_to_the_identical_tree() {
    let (sequences, calls, changes) = (scaled(12), Cell::new(0), Cell::new(0));
    let steps = vec((select(KINDS), any::<[Index; 3]>()), 5..40);
    for_all(sequences, (steps, any::<bool>()), |(steps, all_at_once)| {
        let home = Home::new();
        furnish(&home);
        let (mut server, original, mut made) = (home.server(), home.tree(), Vec::new());
        let mut tree = original.clone();
        for (number, &(kind, picks)) in steps.iter().enumerate() {
            let call = call(kind, picks, &tree, number);
            let outcome = server.tries(call.clone());
            assert!(!format!("{outcome:?}").contains("fault of its own"), "{call:?}: {outcome:?}");
            let before = std::mem::replace(&mut tree, home.tree());
            made.extend((tree != before).then(|| format!("{} {}", call.0, call.1)));
        }
        calls.set(calls.get() + steps.len());
        changes.set(changes.get() + made.len());
        let made = made.join("\n");
        let mut undos = Vec::new();
        loop {
            match server.tries(if all_at_once { undo_all() } else { undo() }) {
                Ok(report) => undos.push(report),
                Err(refusal) => break assert_says(&refusal, "no change left to undo"),
            }
        }
        assert!(!undos.concat().contains("Conflict"), "{undos:?} after\n{made}");
        assert_same(&home.tree(), &original, &made);
        for report in undos.iter().rev() {
            let id = report.trim_end_matches('.').rsplit(' ').next().unwrap();
            server.does(undo_id(id.parse().unwrap()));
        }
        assert_same(&home.tree(), &tree, &format!("on undoing the undos of\n{made}"));
    });
    assert!(changes.get() * 2 > calls.get(), "most calls should change something");
    println!("{sequences} sequences, {} calls, {} of which changed the tree", calls.get(), changes.get());
}
