//! Reaches into archives and mail by paths such as `Invoice.eml/March.pdf`. Nothing there is ever changed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use porchlight_api::{Act, Effect};
use porchlight_sandbox::{Kind, Link, Place};

use crate::archive::{Container, names_in};
use crate::extract::MOST_BYTES;
use crate::names::{folded, look_alike_key};
use crate::source::{Opened, check_size};
use crate::worker::Event;
use crate::worker::unpacking::{Item, Piece, ReadArchive, Wanted, What};
use crate::{Call, Code, Error, Result, words};

/// How many containers deep a path may lead.
const MOST_DEPTH: usize = 4;

/// A container in a shared folder, and the names that a path has after it.
pub(crate) struct Inside {
    pub container: Place,
    pub names: Vec<String>,
}

/// A file or folder in a container.
pub struct Member {
    /// From the folder that was listed.
    pub path: PathBuf,
    /// `None` for a folder.
    pub size: Option<u64>,
    pub modified: Option<SystemTime>,
}

/// Where a path has led: to one file, or to the members under a folder or a container.
enum Reached {
    File(Box<Opened>),
    Folder(Vec<Member>),
}

impl Inside {
    pub fn path(&self) -> PathBuf {
        self.names.iter().fold(self.container.path().to_owned(), |path, name| path.join(name))
    }
}

impl Call {
    /// `None` unless the path leads to a container or through one.
    pub(crate) fn container_in(&self, path: &str) -> Option<Inside> {
        let ends = path.match_indices(std::path::is_separator).map(|(at, _)| at).chain([path.len()]);
        ends.filter(|end| Container::named(&path[..*end]).is_some()).find_map(|end| {
            let container = self.resolve(&path[..end], Link::Follow).ok()?;
            let names = path[end..].split(std::path::is_separator).filter(|name| !matches!(*name, "" | "."));
            container
                .stat()
                .is_ok_and(|stat| stat.kind == Kind::File)
                .then(|| Inside { container, names: names.map(String::from).collect() })
        })
    }

    /// Opens a file in a shared folder or in a container, and records `what` was done with it.
    pub(crate) fn with_file<T>(
        &self,
        what: Act,
        path: &str,
        act: impl FnOnce(Opened) -> Result<T>,
    ) -> Result<T> {
        match self.container_in(path).filter(|inside| !inside.names.is_empty()) {
            Some(inside) => {
                self.attempt(Effect::new(what, inside.path()), |_| act(self.open_inside(&inside)?))
            }
            None => self.attempt_at(what, path, Link::Follow, |place, _| act(self.open_named(&place)?)),
        }
    }

    pub(crate) fn open_inside(&self, inside: &Inside) -> Result<Opened> {
        match self.reach_inside(inside, false)? {
            Reached::File(opened) => Ok(*opened),
            Reached::Folder(_) => Err(Error::caused(
                Code::IsFolder,
                format!("{} is a folder.", inside.path().display()),
                "List it with list_directory, or take it out with write's unarchive.",
                "",
            )),
        }
    }

    /// All that is under a folder of a container, each folder just before what is in it. `None` for any other path.
    pub fn list_inside(&self, path: &str) -> Result<Option<Vec<Member>>> {
        let list = |inside: Inside| {
            self.attempt(Effect::new(Act::List, inside.path()), |_| {
                match self.reach_inside(&inside, true)? {
                    Reached::Folder(members) => Ok(members),
                    Reached::File(_) => Err(Error::caused(
                        Code::IsFile,
                        format!("{path} is a file, not a folder."),
                        "Read it with read_file.",
                        "",
                    )),
                }
            })
        };
        self.container_in(path).map(list).transpose()
    }

    /// With `enters`, a container at the path's end counts as a folder.
    fn reach_inside(&self, inside: &Inside, enters: bool) -> Result<Reached> {
        let rules = self.rules(inside.container.root());
        rules.check_inside(&inside.container, &inside.names.iter().collect::<PathBuf>())?;
        let key = |name: &str| folded(&look_alike_key(name));
        let (mut opened, mut passed, mut wanted) =
            (self.open_named(&inside.container)?, PathBuf::new(), &inside.names[..]);
        for _ in 0..MOST_DEPTH {
            let items = self.items(&mut opened)?;
            let named = items
                .iter()
                .filter(|item| matches!(item.what, What::File | What::Folder | What::Twin(_)))
                .filter_map(|item| Some((names_in(&item.name)?, item)));
            let is_visible = |names: &[&str]| {
                rules.check_inside(&inside.container, &passed.join(names.iter().collect::<PathBuf>())).is_ok()
            };
            let mut along: Vec<(Vec<&str>, &Item)> = named
                .filter(|(names, _)| {
                    names.iter().zip(wanted).all(|(own, name)| key(own) == key(name)) && is_visible(names)
                })
                .collect();
            // Of names that differ only in case, the one that was typed is meant.
            along.sort_by_key(|(names, _)| names.iter().zip(wanted).any(|(own, name)| own != name));
            let Some((names, item)) = along
                .iter()
                .find(|(names, item)| item.what != What::Folder && (1..=wanted.len()).contains(&names.len()))
            else {
                along.retain(|(names, _)| names.len() >= wanted.len());
                return if along.is_empty() && !wanted.is_empty() {
                    Err(not_inside(inside))
                } else {
                    Ok(Reached::Folder(members(&along, wanted.len())))
                };
            };
            if let What::Twin(original) = &item.what {
                let cause = format!(
                    "{} is a second name for {original} in the same archive.",
                    inside.path().display()
                );
                return Err(Error::plain(Code::UnsupportedType, cause, "Use that name."));
            }
            passed.extend(names);
            wanted = &wanted[names.len()..];
            opened = self.take_out(&mut opened, item, &inside.container.path().join(&passed))?;
            let goes_on = Container::named(&opened.name).is_some() && (enters || !wanted.is_empty());
            if !goes_on {
                return if wanted.is_empty() {
                    Ok(Reached::File(Box::new(opened)))
                } else {
                    Err(not_inside(inside))
                };
            }
        }
        let cause =
            format!("{} lies more than {MOST_DEPTH} archives or mails deep.", inside.path().display());
        Err(Error::plain(Code::LimitExceeded, cause, "Copy one of them out first."))
    }

    /// The newest first.
    fn items(&self, container: &mut Opened) -> Result<Vec<Item>> {
        let task = ReadArchive::of(container, Wanted::Names, self.limits().extract_bytes)?;
        let (mut run, mut items) =
            (self.engine.extractor.workers.start(&task, vec![container], self.deadline())?, Vec::new());
        while let Event::Piece(piece) = run.next()?.0 {
            items.extend(if let Piece::Entry(item) = piece { Some(item) } else { None });
        }
        items.reverse();
        Ok(items)
    }

    fn take_out(&self, container: &mut Opened, item: &Item, path: &Path) -> Result<Opened> {
        let (name, mut bytes, mut is_whole) = (path.to_string_lossy(), Vec::new(), false);
        let check = |size| check_size(&name, size, MOST_BYTES, "a file that has not been unpacked");
        check(item.size)?;
        let mark = container.download_mark();
        let task = ReadArchive::of(container, Wanted::Only(item.name.clone()), self.limits().extract_bytes)?;
        let mut run = self.engine.extractor.workers.start(&task, vec![container], self.deadline())?;
        // A file that was added to a tar again is in it twice, and the last is the newest.
        while let (Event::Piece(piece), more) = run.next()? {
            if let Piece::Contents { is_last } = piece {
                if std::mem::replace(&mut is_whole, is_last) {
                    bytes.clear();
                }
                bytes.extend(more);
                check(bytes.len() as u64)?;
            }
        }
        drop(run);
        Ok(Opened::bytes_named(bytes, &name)?.taken_out(modified(item), mark))
    }
}

fn modified(item: &Item) -> Option<SystemTime> {
    item.modified.and_then(|since| SystemTime::UNIX_EPOCH.checked_add(since))
}

/// An archive need not list its folders.
fn members(entries: &[(Vec<&str>, &Item)], skipped: usize) -> Vec<Member> {
    let mut all: BTreeMap<PathBuf, Option<&Item>> = BTreeMap::new();
    for (names, item) in entries.iter().filter(|(names, _)| names.len() > skipped) {
        let path: PathBuf = names[skipped..].iter().collect();
        for folder in path.ancestors().skip(1).filter(|folder| folder.file_name().is_some()) {
            all.entry(folder.to_owned()).or_default();
        }
        all.entry(path).or_default().get_or_insert(item);
    }
    let member = |(path, item): (PathBuf, Option<&Item>)| Member {
        path,
        size: item.filter(|item| item.what != What::Folder).map(|item| item.size),
        modified: item.and_then(modified),
    };
    all.into_iter().map(member).collect()
}

fn not_inside(inside: &Inside) -> Error {
    let cause =
        format!("There is no {} in {}.", inside.names.join("/"), words::name(inside.container.path()));
    Error::caused(Code::NotFound, cause, "See what it holds with list_directory.", "")
}
