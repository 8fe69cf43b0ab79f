//! Writing, moving and copying lose nothing about a file.

use std::fs;

use crate::calls::*;
use crate::disk::{mode, set_mode, tree};
use crate::support::{Home, Peer};

#[test]
fn a_move_or_copy_replaces_nothing_unless_told_to() {
    let home = Home::new();
    ["R/a.txt", "R/b.txt", "R/one/x.txt", "R/one/y.txt", "R/two/y.txt"]
        .iter()
        .for_each(|path| drop(home.write(path, path)));
    let (mut server, before) = (home.server(), home.tree());
    for call in [rename("a.txt", "b.txt"), copy("a.txt", "b.txt"), copy("one", "two")] {
        server.is_refused(call, "already exists");
    }
    for call in [rename("a.txt", "a.txt"), copy("a.txt", "./a.txt")] {
        server.is_refused(overwriting(call), "both source and destination");
    }
    home.assert_unchanged(&before);
}

#[test]
fn a_file_that_appears_at_the_last_moment_is_not_replaced() {
    let home = Home::new();
    home.write("R/a.txt", "moved");
    let mut server = home.faulty_server("hold:1");
    let (hold, id) = home.hold(&mut server, rename("a.txt", "b.txt"));
    home.write("R/b.txt", "by hand");
    drop(hold);
    assert_says(&server.outcome(id).unwrap_err(), "already exists");
    assert_eq!([home.read("R/a.txt"), home.read("R/b.txt")], ["moved", "by hand"]);
}

#[test]
fn a_file_saved_by_the_person_during_an_edit_is_left_as_they_saved_it() {
    let (before_it_is_saved, before_it_is_replaced) = (3, 7);
    for step in [before_it_is_saved, before_it_is_replaced] {
        let home = Home::new();
        home.write("R/a.txt", "old");
        let mut server = home.faulty_server(&format!("hold:{step}"));
        let (hold, id) = home.hold(&mut server, edit("a.txt", "old", "new"));
        home.write("R/a.txt", "by hand");
        drop(hold);
        assert_says(&server.outcome(id).unwrap_err(), "Another program changed");
        assert_eq!((home.names().len(), home.read("R/a.txt")), (1, "by hand".to_owned()));
    }
}

#[test]
fn changing_only_a_names_letter_case_keeps_the_contents() {
    let home = Home::new();
    home.write("R/photos/a.jpg", "picture");
    let (mut server, before) = (home.server(), home.tree());
    server.does(rename("photos", "Photos"));
    assert_eq!(home.names(), ["Photos", "Photos/a.jpg"]);
    server.does(undo());
    home.assert_unchanged(&before);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs a second disk")]
fn a_folder_moves_to_another_disk_whole_or_says_where_it_is() {
    let home = Home::new();
    let far = home.other_disk().expect("/dev/shm and the temporary folder are on one disk");
    set_mode(home.write("R/folder/sub/run.sh", "one"), 0o755);
    home.write("R/folder/a.txt", "two");
    home.link("R/folder/link", "a.txt");
    let (before, far_path) = (home.tree(), far.path().to_str().unwrap());
    let mut server = Peer::mcp(home.with_fault(&["mcp", &home.path("R"), far_path], "full:4"));
    let call = rename(&home.path("R/folder"), &format!("{far_path}/"));
    assert_says(&server.is_refused(call.clone(), "no room"), "still where it was");
    assert!(tree(far_path).is_empty());
    server.does(call);
    assert_eq!((tree(far_path), home.names().len()), (before.clone(), 0));
    server.does(undo());
    home.assert_unchanged(&before);
}

/// A server for `R` under one of the system's own limits, given as to `ulimit`.
#[cfg(unix)]
fn limited_server(home: &Home, limit: &str) -> Peer {
    let server = home.command(&["mcp", &home.path("R")]);
    let mut shell = std::process::Command::new("/bin/sh");
    shell.env_clear().envs(server.get_envs().filter_map(|(name, value)| Some((name, value?))));
    shell.args(["-c", &format!("trap '' XFSZ; ulimit {limit}; exec \"$@\""), "sh"]);
    shell.arg(server.get_program()).args(server.get_args());
    Peer::mcp(shell)
}

#[cfg(unix)]
#[test]
fn a_write_that_the_system_really_cuts_short_loses_nothing() {
    let home = Home::new();
    let large = "x".repeat(5 << 20);
    home.write("R/small.txt", "small");
    home.write("R/large.txt", &large);
    let (mut server, before) = (limited_server(&home, "-f 4096"), home.tree());
    let calls = [
        put("small.txt", &large),
        put("new.txt", &large),
        put("large.txt", "small"),
        overwriting(copy("large.txt", "small.txt")),
        pack("large.txt", "x.tar"),
    ];
    for call in calls {
        match server.tries(call) {
            // macOS clones a file without writing it.
            Ok(_) if cfg!(target_os = "macos") => drop(server.tries(undo())),
            outcome => assert_says(&outcome.unwrap_err(), "no room on the disk"),
        }
    }
    assert!(home.tree() == before);
}

#[cfg(unix)]
#[test]
fn large_batches_fit_within_the_handles_that_macos_allows() {
    let home = Home::new();
    let paths: Vec<_> = (0..150).map(|number| format!("one/{number}/{number}.txt")).collect();
    for (number, path) in paths.iter().enumerate() {
        home.write(&format!("R/{path}"), "old");
        fs::create_dir_all(home.path(&format!("R/two/{number}"))).unwrap();
    }
    let (mut server, before) = (limited_server(&home, "-n 100"), home.tree());
    server.does(batch("put", paths.iter().map(|path| serde_json::json!({ "path": path, "content": "new" }))));
    server.does((
        "archive",
        serde_json::json!({ "operation": "create", "source_paths": paths, "archive_path": "x.tar" }),
    ));
    server.does(copy("one", "two"));
    server.does(undo_all());
    home.assert_unchanged(&before);
}

#[test]
fn an_edit_keeps_the_mode_and_a_second_name() {
    let home = Home::new();
    let mut server = home.server();
    for (name, wanted) in [("run.sh", 0o755), ("private.txt", 0o600)] {
        let path = home.write(&format!("R/{name}"), "old");
        set_mode(&path, wanted);
        let before = mode(&path);
        server.does(edit(name, "old", "new"));
        assert_eq!(mode(&path), before);
    }
    fs::hard_link(home.path("R/run.sh"), home.path("R/twin.sh")).unwrap();
    server.does(edit("run.sh", "new", "longer"));
    assert_eq!(home.read("R/twin.sh"), "longer");
    server.does(undo());
    assert_eq!(home.read("R/twin.sh"), "new");
}

#[cfg(unix)]
#[test]
fn an_edit_and_its_undo_keep_extended_attributes() {
    // The temporary folder is often in memory, where there may be none.
    let home = Home::inside(env!("CARGO_TARGET_TMPDIR").as_ref());
    let path = home.write("R/a.txt", "old");
    rustix::fs::setxattr(&path, "user.tag", b"red", rustix::fs::XattrFlags::empty())
        .expect("this disk has no extended attributes");
    let mut server = home.server();
    for call in [edit("a.txt", "old", "new"), undo()] {
        server.does(call);
        let mut tag = [0; 3];
        rustix::fs::getxattr(&path, "user.tag", &mut tag).unwrap();
        assert_eq!(&tag, b"red");
    }
}

#[test]
fn a_file_marked_read_only_is_not_rewritten() {
    let home = Home::new();
    set_mode(home.write("R/a.txt", "old"), 0o444);
    home.server().is_refused(put("a.txt", "new"), "does not permit");
    assert_eq!(home.read("R/a.txt"), "old");
}
