//! Undo after the person has changed things by hand.

use std::fs;

use crate::calls::*;
use crate::support::Home;

/// `R` holds `a.txt` with "original", and a server has made these calls and gone.
fn after(calls: impl IntoIterator<Item = Call>) -> Home {
    let home = Home::new();
    home.write("R/a.txt", "original");
    let mut server = home.server();
    calls.into_iter().for_each(|call| drop(server.does(call)));
    home
}

#[track_caller]
fn assert_files(home: &Home, wanted: &[(&str, &str)]) {
    let files = home.tree().into_iter().filter_map(|(path, item)| match item {
        crate::disk::Item::File { contents, .. } => Some(format!("{path}: {contents}")),
        _ => None,
    });
    assert_eq!(
        Vec::from_iter(files),
        Vec::from_iter(wanted.iter().map(|(path, text)| format!("{path}: {text}")))
    );
}

#[test]
fn a_file_changed_since_keeps_both_versions() {
    let home = after([put("a.txt", "first"), put("a.txt", "second")]);
    home.write("R/a.txt", "by hand");
    assert_says(&home.server().does(undo_all()), "both versions were kept");
    assert_files(&home, &[("a (earlier version).txt", "original"), ("a.txt", "by hand")]);
    assert_says(home.activity()[0]["explanation"].as_str().unwrap(), "a (earlier version).txt");
}

#[test]
fn both_versions_go_back_with_a_move() {
    let home = after([put("a.txt", "first"), rename("a.txt", "filed/b.txt"), put("filed/b.txt", "second")]);
    home.write("R/filed/b.txt", "by hand");
    assert_eq!(home.server().does(undo_all()).matches("Conflict").count(), 1);
    assert_files(&home, &[("a (earlier version).txt", "original"), ("a.txt", "by hand")]);
}

#[test]
fn a_file_in_the_place_of_a_folder_holds_up_only_what_was_in_that_folder() {
    let home =
        after([rename("a.txt", "Old/Deep/a.txt"), put("Old/Deep/a.txt", "edited"), put("new.txt", "draft")]);
    fs::rename(home.path("R/Old"), home.path("R/Kept")).unwrap();
    home.write("R/Old", "by hand");
    assert_says(&home.server().does(undo_all()), "a file now has the name of a folder");
    assert_files(&home, &[("Kept/Deep/a.txt", "edited"), ("Old", "by hand")]);
}

#[test]
fn a_version_that_was_put_back_and_taken_away_again_is_still_owed() {
    let home = after([put("a.txt", "edited")]);
    fs::rename(home.path("R/a.txt"), home.path("R/b.txt")).unwrap();
    let mut server = home.server();
    server.does(undo());
    server.does(undo_id(home.last_id()));
    server.does(undo_all());
    assert_files(&home, &[("a.txt", "original"), ("b.txt", "edited")]);
}

#[test]
fn a_name_taken_since_is_not_taken_back() {
    for call in [delete("a.txt"), rename("a.txt", "b.txt")] {
        let home = after([call]);
        home.write("R/a.txt", "by hand");
        assert_says(&home.run(&["undo"]), "both versions were kept");
        assert_files(&home, &[("a (earlier version).txt", "original"), ("a.txt", "by hand")]);
    }
}

#[test]
fn what_the_person_built_on_stays() {
    let home = after([put("new.txt", "draft"), put("new.txt", "better"), mkdir("folder")]);
    home.write("R/new.txt", "by hand");
    home.write("R/folder/mine.txt", "mine");
    assert_eq!(home.server().does(undo_all()).matches("left as it is").count(), 2);
    assert_files(&home, &[("a.txt", "original"), ("folder/mine.txt", "mine"), ("new.txt", "by hand")]);
}

#[test]
fn redoing_a_delete_spares_a_file_changed_since() {
    let home = after([delete("a.txt"), undo()]);
    home.write("R/a.txt", "by hand");
    assert_says(&home.run(&["undo", &home.last_id().to_string()]), "left as it is");
    assert_files(&home, &[("a.txt", "by hand")]);
}

#[test]
fn of_files_deleted_since_only_the_persons_own_comes_back() {
    let home = after([put("a.txt", "changed"), put("new.txt", "draft"), put("new.txt", "better")]);
    ["R/a.txt", "R/new.txt"].iter().for_each(|path| fs::remove_file(home.path(path)).unwrap());
    assert_says(&home.server().does(undo_all()), "its earlier version was put back");
    assert_files(&home, &[("a.txt", "original")]);
}

#[test]
fn a_look_alike_does_not_stand_in_for_a_deleted_file() {
    let home = Home::new();
    home.write("R/a b.txt", "plain");
    home.write("R/a\u{202f}b.txt", "narrow");
    let (mut server, before) = (home.server(), home.tree());
    server.does(delete("a b.txt"));
    server.does(undo());
    home.assert_unchanged(&before);
}

#[test]
fn undo_puts_nothing_back_through_a_link_and_can_be_tried_again() {
    for (call, target) in [(delete("folder/a.txt"), "OUT"), (rename("folder/a.txt", "b.txt"), "R/.git/hooks")]
    {
        let home = after([rename("a.txt", "folder/a.txt"), call]);
        fs::create_dir_all(home.path(target)).unwrap();
        fs::remove_dir(home.path("R/folder")).unwrap();
        home.link("R/folder", &home.path(target));
        assert_says(&String::from_utf8_lossy(&home.attempt(&["undo"]).stderr), "replaced by a link");
        fs::rename(home.path("R/folder"), home.path("tmp/link")).unwrap();
        home.run(&["undo"]);
        assert_files(&home, &[("folder/a.txt", "original")]);
    }
}
