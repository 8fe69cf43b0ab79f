//! The person writes, adds and renames between the assistant's calls, which are undone in any order.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::fs;

use proptest::collection::vec;
use proptest::prelude::{Just, Strategy, any};
use proptest::prop_oneof;
use proptest::sample::{Index, select};

use crate::calls::*;
use crate::disk::{Item, Tree};
use crate::proof::{for_all, scaled};
use crate::sequences::{KINDS, Kind, call, furnish};
use crate::support::{Home, Peer};

#[derive(Clone, Copy, Debug)]
enum Turn {
    Assistant(Kind),
    Edit,
    /// Under a name that some file has had, where there is one.
    NewFile,
    Rename,
    UndoAny,
    UndoSinceAny,
}

/// Something that the person did, and that no assistant has touched since.
struct Own {
    /// `None` for an edit, whose file an undo may move back to where an assistant took it from.
    name: Option<String>,
    /// `None` for a rename.
    contents: Option<String>,
}

impl Own {
    fn places<'a>(&self, tree: &'a Tree) -> Vec<&'a String> {
        let is_it = |path: &str, item: &Item| {
            self.name.as_ref().is_none_or(|name| name_of(path) == name)
                && self.contents.as_ref().is_none_or(|wanted| text(item) == Some(wanted))
        };
        tree.iter().filter(|(path, item)| is_it(path, item)).map(|(path, _)| path).collect()
    }
}

fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap()
}

fn text(item: &Item) -> Option<&String> {
    if let Item::File { contents, .. } = item { Some(contents) } else { None }
}

struct Game {
    server: Peer,
    home: Home,
    own: Vec<Own>,
    /// Every line that the person has written.
    lines: Vec<String>,
    names_used: BTreeSet<String>,
    story: String,
    undos: usize,
}

impl Game {
    fn play(&mut self, number: usize, turn: Turn, picks: [Index; 3]) {
        let before = self.home.tree();
        self.names_used
            .extend(before.iter().filter(|(_, item)| text(item).is_some()).map(|(path, _)| path.clone()));
        let line = format!("mine {number}.\n");
        match turn {
            Turn::Assistant(Kind::Undo) => self.undo(undo()),
            Turn::Assistant(kind) => self.assist(call(kind, picks, &before, number), &before),
            Turn::Edit => {
                let is_editable = |(path, item): &(&String, &Item)| {
                    !name_of(path).starts_with("x")
                        && matches!(item, Item::File { mode, contents, .. } if mode & 0o200 != 0 && contents.contains(' '))
                };
                let files = Vec::from_iter(before.iter().filter(is_editable));
                if !files.is_empty() {
                    let (path, item) = picks[0].get(&files);
                    self.write(path, text(item).unwrap(), line, None);
                }
            }
            Turn::NewFile => {
                let has_folder = |path: &str| {
                    path.rsplit_once('/')
                        .is_none_or(|(folder, _)| matches!(before.get(folder), Some(Item::Folder { .. })))
                };
                let is_vacant = |path: &&String| has_folder(path) && !self.home.has(&format!("R/{path}"));
                let mut paths = Vec::from_iter(self.names_used.iter().filter(is_vacant).cloned());
                paths.push(format!("own {number}.txt"));
                let path = picks[0].get(&paths);
                self.write(path, "", line, Some(name_of(path).to_owned()));
            }
            Turn::Rename if !before.is_empty() => {
                let (from, name) =
                    (*picks[0].get(&Vec::from_iter(before.keys())), format!("renamed {number}"));
                self.home.rename(from, &format!("{}{name}", from.strip_suffix(name_of(from)).unwrap()));
                self.story += &format!("the person renames {from} to {name}\n");
                self.own.retain(|own| own.name.is_none() || !own.places(&before).contains(&from));
                self.own.push(Own { name: Some(name), contents: None });
            }
            Turn::Rename => {}
            Turn::UndoAny | Turn::UndoSinceAny => {
                let mut entries = self.home.activity();
                entries.retain(|entry| entry["undo"] == "available");
                if !entries.is_empty() {
                    let entry = picks[0].get(&entries);
                    let time = jiff::Timestamp::from_millisecond(entry["time"].as_i64().unwrap()).unwrap();
                    let one = undo_id(entry["id"].as_i64().unwrap());
                    self.undo(if matches!(turn, Turn::UndoAny) {
                        one
                    } else {
                        undo_since(&time.to_string())
                    });
                }
            }
        }
    }

    fn write(&mut self, path: &str, old: &str, line: String, name: Option<String>) {
        let contents = format!("{old}{line}");
        fs::write(self.home.path(&format!("R/{path}")), &contents).unwrap();
        self.story += &format!("the person writes {line:?} in {path}\n");
        self.own.retain(|own| own.contents.as_deref() != Some(old));
        self.own.push(Own { name, contents: Some(contents) });
        self.lines.push(line);
    }

    fn assist(&mut self, call: Call, before: &Tree) {
        let outcome = self.server.tries(call.clone());
        assert!(!format!("{outcome:?}").contains("fault of its own"), "{call:?}: {outcome:?}");
        let after = self.home.tree();
        if after != *before {
            self.story += &format!("{}: {} {}\n", self.home.last_id(), call.0, call.1);
        }
        self.own.retain(|own| own.places(before).iter().all(|path| after.get(*path) == before.get(*path)));
    }

    fn undo(&mut self, call: Call) {
        let before = self.home.tree();
        let outcome = self.server.tries(call.clone());
        self.story += &format!("undo {}: {outcome:?}\n", call.1);
        assert!(!format!("{outcome:?}").contains("fault of its own"), "{}", self.story);
        let after = self.home.tree();
        for own in &self.own {
            let was = own.places(&before);
            assert!(
                was.is_empty() || !own.places(&after).is_empty(),
                "{was:?} did not survive:\n{}",
                self.story
            );
        }
        self.undos += usize::from(after != before);
    }
}

#[test]
fn proof_no_undo_loses_renames_or_replaces_what_the_person_wrote() {
    let turn = prop_oneof![
        8 => select(KINDS).prop_map(Turn::Assistant),
        2 => Just(Turn::Edit),
        2 => Just(Turn::NewFile),
        1 => Just(Turn::Rename),
        3 => Just(Turn::UndoAny),
        1 => Just(Turn::UndoSinceAny),
    ];
    let (games, undos, lines) = (scaled(12), Cell::new(0), Cell::new(0));
    for_all(games, vec((turn, any::<[Index; 3]>()), 10..40), |turns| {
        let home = Home::new();
        furnish(&home);
        let (server, story) = (home.server(), String::new());
        let mut game =
            Game { server, home, own: vec![], lines: vec![], names_used: [].into(), story, undos: 0 };
        turns.into_iter().enumerate().for_each(|(number, (turn, picks))| game.play(number, turn, picks));
        game.undo(undo_all());
        let tree = game.home.tree();
        for line in &game.lines {
            let is_there = tree.values().filter_map(text).any(|text| text.contains(line.trim_end()));
            assert!(is_there, "{line:?} is nowhere in the folder after undoing everything:\n{}", game.story);
        }
        undos.set(undos.get() + game.undos);
        lines.set(lines.get() + game.lines.len());
    });
    assert!(undos.get() > games as usize && lines.get() > games as usize);
    println!(
        "{games} games, {} lines written by the person, {} undos that changed the tree",
        lines.get(),
        undos.get()
    );
}
