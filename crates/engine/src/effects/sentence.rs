//! A list of effects in one sentence, in which no kind of effect goes unsaid.

use std::collections::HashSet;
use std::path::Path;

use porchlight_api::{Act, Effect, EffectState};

use crate::words;

/// Up to this many files that lose what they held are named.
const MOST_NAMED: usize = 3;

/// As an order, and in the past.
pub(super) fn verb(act: Act) -> (&'static str, &'static str) {
    match act {
        Act::Read | Act::Fetch => ("read", "read"),
        Act::List => ("look in", "looked in"),
        Act::Search => ("search", "searched"),
        Act::Check => ("check", "checked"),
        Act::Total => ("add up", "added up"),
        Act::Ask => ("put a question to", "put a question to"),
        Act::Create => ("create", "created"),
        Act::Copy => ("copy", "copied"),
        Act::Pack => ("pack", "packed"),
        Act::Unpack => ("unpack", "unpacked"),
        Act::Replace => ("replace", "replaced"),
        Act::Edit => ("edit", "edited"),
        Act::Append => ("add to", "added to"),
        Act::Move => ("move", "moved"),
        Act::Delete => ("delete", "deleted"),
        Act::Restore => ("restore", "restored"),
        Act::Touch => ("update the date of", "updated the date of"),
        Act::Change => ("change", "changed"),
        Act::Undo => ("undo", "undid"),
    }
}

/// Follows the name of whoever did it: "created a.txt and replaced 2 files (b.txt, c.txt)".
pub fn happened(effects: &[Effect]) -> String {
    if let Some(undo) = effects.iter().find(|effect| effect.act == Act::Undo) {
        let others = || effects.iter().filter(|effect| effect.act != Act::Undo);
        let did_some = others().any(|effect| effect.problem.is_none());
        let verb = match undo.problem.is_some() || others().any(|effect| effect.problem.is_some()) {
            false => "undid",
            true if did_some => "undid part of",
            true => "tried to undo",
        };
        return format!("{verb} {}", name(undo));
    }
    let (planned, real): (Vec<_>, Vec<_>) =
        effects.iter().partition(|effect| effect.state == EffectState::Planned);
    let mut phrases = Vec::from_iter(groups(&real, effects).iter().map(Group::happened));
    let mut seen = HashSet::new();
    let previewed =
        Vec::from_iter(planned.into_iter().filter(|effect| !effect.is_part && seen.insert(&effect.path)));
    if !previewed.is_empty() {
        phrases.push(format!("previewed a change to {}", objects(&previewed, 0)));
    }
    listed(phrases)
}

/// Follows "wants to" or "would": "move 4 files to Photos and replace a.jpg". What would fail is left out.
pub fn would_happen(effects: &[Effect]) -> String {
    let changes = effects
        .iter()
        .filter(|effect| effect.act.is_a_change() && effect.act != Act::Undo && effect.problem.is_none());
    listed(
        groups(&Vec::from_iter(changes), effects)
            .iter()
            .map(|group| group.phrase(group.verb().0, &group.done))
            .collect(),
    )
}

/// The effects of one kind.
struct Group<'a> {
    act: Act,
    done: Vec<&'a Effect>,
    failed: Vec<&'a Effect>,
    /// The files that went along with them, in folders or archives.
    contents: usize,
}

fn groups<'a>(chosen: &[&'a Effect], all: &[Effect]) -> Vec<Group<'a>> {
    let main = || chosen.iter().copied().filter(|effect| !effect.is_part);
    let mut seen = HashSet::new();
    let group = |act: Act| {
        let of_it = |failed: bool| {
            distinct(main().filter(|effect| effect.act == act && effect.problem.is_some() == failed))
        };
        let part = if act == Act::Pack { Act::Read } else { act };
        let is_inside = |effect: &&Effect| {
            effect.is_part && effect.act == part && !effect.is_folder && effect.problem.is_none()
        };
        let contents = if act.is_a_change() { all.iter().filter(is_inside).count() } else { 0 };
        Group { act, done: of_it(false), failed: of_it(true), contents }
    };
    main().map(|effect| effect.act).filter(|act| seen.insert(*act)).map(group).collect()
}

impl Group<'_> {
    fn happened(&self) -> String {
        let (order, past) = self.verb();
        if self.done.is_empty() {
            return format!("tried to {}", self.phrase(order, &self.failed));
        }
        if self.failed.is_empty() {
            return self.phrase(past, &self.done);
        }
        let all = [&self.done[..], &self.failed].concat();
        let noun = if all.iter().any(|effect| effect.is_folder) { "item" } else { noun(self.act) };
        let done = words::grouped(self.done.len() as u64);
        format!("{past} {done} of {}{}", words::count(all.len(), noun), destination(&self.done))
    }

    fn verb(&self) -> (&'static str, &'static str) {
        let stays = |effect: &&Effect| {
            effect.from.as_ref().is_some_and(|from| folder_of(from) == folder_of(&effect.path))
        };
        if self.act == Act::Move && self.done.iter().chain(&self.failed).all(stays) {
            ("rename", "renamed")
        } else {
            verb(self.act)
        }
    }

    fn phrase(&self, verb: &str, effects: &[&Effect]) -> String {
        match (self.act, effects) {
            (Act::Pack, _) if self.contents > 0 => {
                format!("{verb} {} into {}", words::count(self.contents, "file"), objects(effects, 0))
            }
            (Act::Replace | Act::Edit | Act::Append | Act::Delete, [_, _, ..])
                if effects.len() <= MOST_NAMED && self.contents == 0 =>
            {
                let names = Vec::from_iter(effects.iter().map(|effect| name(effect)));
                format!("{verb} {} ({})", objects(effects, 0), names.join(", "))
            }
            _ => format!("{verb} {}{}", objects(effects, self.contents), destination(effects)),
        }
    }
}

/// "a.txt", "Photos (12 files)", "3 files and 1 folder".
fn objects(effects: &[&Effect], contents: usize) -> String {
    let folders = effects.iter().filter(|effect| effect.is_folder).count();
    let files = effects.len() - folders;
    match effects {
        [only] if contents > 0 => format!("{} ({})", name(only), words::count(contents, "file")),
        [only] if only.is_folder && only.act.is_a_change() && only.act != Act::Unpack => {
            format!("the folder {}", name(only))
        }
        [only] => name(only),
        _ if contents > 0 => words::count(files + contents, "file"),
        _ => {
            let counted = [(files, noun(effects[0].act)), (folders, "folder")]
                .into_iter()
                .filter(|&(count, _)| count > 0);
            listed(counted.map(|(count, noun)| words::count(count, noun)).collect())
        }
    }
}

fn noun(act: Act) -> &'static str {
    if act == Act::Fetch { "web page" } else { "file" }
}

/// What it was called before.
fn name(effect: &Effect) -> String {
    let name =
        effect.subject.clone().unwrap_or_else(|| words::name(effect.from.as_ref().unwrap_or(&effect.path)));
    words::clipped(&name, 300)
}

/// " to Archive", where they all came from somewhere.
fn destination(effects: &[&Effect]) -> String {
    let moves: Option<Vec<_>> =
        effects.iter().map(|effect| Some((effect.from.as_ref()?, &effect.path))).collect();
    let Some(moves) = moves else { return String::new() };
    let folders: HashSet<_> = moves.iter().map(|(_, to)| folder_of(to)).collect();
    let all_stay = moves.iter().all(|(from, to)| folder_of(from) == folder_of(to));
    let (from, to) = moves[0];
    match moves.len() {
        1 if effects[0].act == Act::Unpack => format!(" into {}", words::name(to)),
        1 if all_stay || folder_of(to) == Path::new("") => format!(" to {}", words::name(to)),
        1 if words::name(from) != words::name(to) => {
            format!(" to {} as {}", words::name(folder_of(to)), words::name(to))
        }
        _ if all_stay || folders.contains(Path::new("")) => String::new(),
        _ if folders.len() == 1 => format!(" to {}", words::name(folder_of(to))),
        _ => format!(" to {}", words::count(folders.len(), "folder")),
    }
}

fn folder_of(path: &str) -> &Path {
    Path::new(path).parent().unwrap_or(Path::new(""))
}

/// One for each item, however often it was acted on.
fn distinct<'a>(effects: impl Iterator<Item = &'a Effect>) -> Vec<&'a Effect> {
    let mut seen = HashSet::new();
    effects.filter(|effect| seen.insert((&effect.path, &effect.from, &effect.subject))).collect()
}

fn listed(mut phrases: Vec<String>) -> String {
    let last = phrases.pop().unwrap_or_default();
    if phrases.is_empty() { last } else { format!("{} and {last}", phrases.join(", ")) }
}
