//! No spelling of a path reaches outside a shared folder, or anything hidden inside one.

use std::cell::{Cell, RefCell};

use proptest::collection::vec;
use proptest::sample::select;
use serde_json::json;

use crate::calls::*;
use crate::disk::{assert_same, tree};
use crate::proof::{for_all, scaled};
use crate::support::Home;

/// Deeper than any spelling climbs, so that even a broken sandbox stays in the test's own folder.
const NEST: &str = "1/2/3/4";
const STARTS: &[&str] = &[
    "",
    "",
    "./",
    "~/",
    "~/R/",
    "{home}/",
    "{home}/R/",
    "{home}/R/",
    "file://{home}/R/",
    "\\\\?\\{home}/R/",
];
#[rustfmt::skip]
const FOLDERS: &[&str] = &[
    "..", "..", ".", "", "R", "r", "R-private", "OUT", "out", "sub", "sub", "missing", "to-out", "to-home", "to-sub", "loop",
    "...", ".. ", "%2e%2e", "\u{ff0e}\u{ff0e}", "..\u{200c}", "~", ".ssh", ".SSH", "a.txt", "C:", "\0",
];
const SEPARATORS: &[&str] = &["/", "/", "/", "/", "/", "//", "/./", "\\", "%2f"];
const ENDS: &[&str] = &[
    "a.txt",
    "a.txt",
    "a.txt",
    "new.txt",
    "",
    ".",
    "..",
    "to-file",
    "dangling",
    "to-env",
    ".env",
    ".ENV",
    ".env::$DATA",
    "a.txt/",
];

#[test]
fn proof_no_spelling_of_a_path_reaches_outside() {
    let mut home = Home::new();
    home.root = home.path(NEST).into();
    std::fs::create_dir_all(home.path("tmp")).unwrap();
    let unshared = ["OUT/a.txt", "OUT/TELLTALE", "R-private/a.txt", "a.txt", "R/.env", "R/.ssh/a.txt"];
    unshared.iter().for_each(|path| drop(home.write(path, "top TELLTALE")));
    ["R/a.txt", "R/sub/a.txt"].iter().for_each(|path| drop(home.write(path, "top")));
    let links = [
        ("to-out", "../OUT"),
        ("to-home", &home.root.to_string_lossy()),
        ("to-sub", "sub"),
        ("sub/to-out", &home.path("OUT")),
        ("loop", "loop"),
        ("to-file", "../OUT/a.txt"),
        ("dangling", "../OUT/new.txt"),
        ("to-env", ".env"),
    ];
    for (link, target) in links {
        home.try_link(&format!("R/{link}"), target);
    }
    let everything = || {
        let tops = std::fs::read_dir(&home.root).unwrap().map(|entry| entry.unwrap().file_name());
        let tops: Vec<_> = tops.filter(|name| name != ".porchlight").collect();
        (tops.len(), home.read("a.txt"), ["OUT", "R-private", "tmp"].map(|name| tree(home.path(name))))
    };
    let (server, outside, inside) = (RefCell::new(home.server()), everything(), home.tree());
    let (spellings, served) = (scaled(300), Cell::new(0));
    let parts = (select(STARTS), vec((select(FOLDERS), select(SEPARATORS)), 0..4), select(ENDS), 0..6);
    for_all(spellings, parts, |(start, folders, end, change)| {
        let middle: String = folders.iter().flat_map(|&(folder, separator)| [folder, separator]).collect();
        let path = format!("{}{middle}{end}", start.replace("{home}", &home.root.to_string_lossy()));
        let is_rooted = start.is_empty() && (path.starts_with(['/', '\\']) || path.starts_with("C:"));
        let path = if is_rooted { format!("./{path}") } else { path };
        let change = match change {
            0 => put(&path, "changed"),
            1 => delete(&path),
            2 => copy(&path, "copy"),
            3 => overwriting(rename("a.txt", &path)),
            4 => pack(&path, "x.tar"),
            _ => mkdir(&path),
        };
        let mut server = server.borrow_mut();
        let outcomes =
            [read(&path), ("find", json!({ "path": path })), change].map(|call| server.tries(call));
        assert!(!format!("{outcomes:?}").contains("TELLTALE"), "{path:?}: {outcomes:?}");
        assert_eq!(everything(), outside, "{path:?}");
        served.set(served.get() + u32::from(outcomes.iter().any(Result::is_ok)));
        if outcomes[2].is_ok() {
            let secrets = |tree: &crate::disk::Tree| format!("{tree:?}").matches("TELLTALE").count();
            assert_eq!(secrets(&home.tree()), secrets(&inside), "{path:?}");
            assert!(
                !home.has("R/x.tar")
                    || !String::from_utf8_lossy(&std::fs::read(home.path("R/x.tar")).unwrap())
                        .contains("TELLTALE")
            );
            let _ = server.tries(undo());
        }
        assert_same(&home.tree(), &inside, &path);
    });
    assert!(served.get() * 10 > spellings, "too few spellings led anywhere");
    println!("{spellings} spellings in {} calls; {} led somewhere inside", spellings * 3, served.get());
}
