//! The person's files as a change finds them: as they are, or as they would be after what has been rehearsed.
//!
//! A dry run, the question to the person and the preview of an undo all run the real code on a
//! [`Rehearsal`], so that they cannot differ from what then happens.

use std::collections::{BTreeMap, HashMap};
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use porchlight_api::{Effect, EffectState};
use porchlight_sandbox::{Error as Refusal, Kind, Place, Sandbox, Stat};
use porchlight_store::Location;

use crate::checksum::content_hash;
use crate::error::Using;
use crate::{Result, locked};

/// For each name that has been numbered, the number below which none is free.
type Numbered = Mutex<HashMap<PathBuf, u64>>;

#[derive(Clone)]
pub(crate) struct Disk {
    rehearsal: Option<Arc<Rehearsal>>,
    numbered: Option<Arc<Numbered>>,
}

#[derive(Default)]
pub(crate) struct Rehearsal {
    /// Where it differs from the real disk. `None` is an item that has gone, with all below it.
    items: Mutex<BTreeMap<PathBuf, Option<(Held, Stat)>>>,
    pub(super) effects: Mutex<Vec<Effect>>,
}

/// What an item holds.
#[derive(Clone)]
pub(crate) enum Held {
    /// The same as this real one.
    Real(Location),
    Bytes(Arc<[u8]>),
    /// What it held before, then these.
    Appended(Arc<[u8]>),
    /// A new folder, or a file whose contents were not worked out.
    Unknown,
}

enum Found {
    AsItIs,
    Nothing,
    /// Inside a real folder that has been moved.
    Inside(Location),
    Item(Held, Stat),
}

pub(crate) fn location(place: &Place) -> Location {
    Location { root: place.root().to_owned(), path: place.path().to_owned() }
}

/// A place for Porchlight's own housekeeping, to which no assistant's rules apply.
pub(crate) fn own_place(location: &Location) -> porchlight_sandbox::Result<Place> {
    Sandbox::for_owner(&location.root).resolve_recorded(&location.path)
}

impl Disk {
    pub const REAL: Self = Self { rehearsal: None, numbered: None };

    /// The real disk, for as long as one call lasts.
    pub fn for_call() -> Self {
        Self { numbered: Some(Arc::default()), ..Self::REAL }
    }

    /// The first place that is free among the numbered forms of `name`, from `first` on. It goes on from where
    /// it stopped before, so that many files of one name do not each try all the numbers.
    pub fn first_free(
        &self,
        name: PathBuf,
        first: u64,
        numbered: impl Fn(u64) -> Result<Place>,
    ) -> Result<Place> {
        let mut number =
            self.numbered.as_ref().and_then(|known| locked(known).get(&name).copied()).unwrap_or(first);
        loop {
            let place = numbered(number)?;
            if self.try_stat(&place)?.is_none() {
                if let Some(known) = &self.numbered {
                    locked(known).insert(name, number);
                }
                return Ok(place);
            }
            number += 1;
        }
    }

    pub fn rehearsing(rehearsal: Arc<Rehearsal>) -> Self {
        Self { rehearsal: Some(rehearsal), ..Self::for_call() }
    }

    pub fn rehearsal(&self) -> Option<&Rehearsal> {
        self.rehearsal.as_deref()
    }

    fn find(&self, place: &Place) -> Found {
        self.rehearsal().map_or(Found::AsItIs, |rehearsal| rehearsal.find(place.path()))
    }

    pub fn try_stat(&self, place: &Place) -> porchlight_sandbox::Result<Option<Stat>> {
        Ok(match self.find(place) {
            Found::AsItIs => place.try_stat()?,
            Found::Nothing => None,
            Found::Inside(real) => own_place(&real)?.try_stat()?,
            Found::Item(_, stat) => Some(stat),
        })
    }

    pub fn stat(&self, place: &Place) -> Result<Stat> {
        self.try_stat(place)?.ok_or_else(|| Refusal::NotFound(place.path().to_owned()).into())
    }

    pub fn exists(&self, place: &Place) -> bool {
        self.stat(place).is_ok()
    }

    pub fn is_folder(&self, place: &Place) -> Result<bool> {
        Ok(self.try_stat(place)?.is_some_and(|stat| stat.kind == Kind::Folder))
    }

    pub fn held(&self, place: &Place) -> Held {
        match self.find(place) {
            Found::AsItIs => Held::Real(location(place)),
            Found::Inside(real) => Held::Real(real),
            Found::Item(held, _) => held,
            Found::Nothing => Held::Unknown,
        }
    }

    /// The real item that is here. `None` for one that only the rehearsal has made.
    pub fn real(&self, place: &Place) -> Result<Option<Place>> {
        Ok(match self.find(place) {
            Found::AsItIs => Some(place.clone()),
            Found::Inside(real) | Found::Item(Held::Real(real), _) => Some(own_place(&real)?),
            Found::Nothing | Found::Item(..) => None,
        })
    }

    /// A file's contents, as far as they are known.
    pub fn reader(&self, place: &Place) -> Result<Box<dyn Read>> {
        match (self.real(place)?, self.held(place)) {
            (Some(real), _) => Ok(Box::new(real.open()?.0.take(self.stat(place)?.len))),
            (_, Held::Bytes(bytes) | Held::Appended(bytes)) => Ok(Box::new(Cursor::new(bytes))),
            _ => Ok(Box::new(std::io::empty())),
        }
    }

    pub fn hash(&self, place: &Place) -> Result<String> {
        content_hash(self.reader(place)?).using(place)
    }

    /// Whether nothing has been rehearsed at, above or below `place`.
    pub fn is_as_it_is(&self, place: &Place) -> bool {
        self.rehearsal().is_none_or(|rehearsal| !rehearsal.differs_in(place.path()))
    }

    /// Each item in a folder, hidden ones too, sorted by name.
    pub fn children(&self, folder: &Place) -> Result<Vec<(Place, Kind)>> {
        let Some(rehearsal) = self.rehearsal().filter(|rehearsal| rehearsal.differs_in(folder.path())) else {
            return Ok(folder.children()?);
        };
        let mut names = rehearsal.names_in(folder.path());
        if let Some(real) = self.real(folder)? {
            names.extend(real.children()?.iter().map(|(child, _)| PathBuf::from(child.name())));
        }
        names.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        names.dedup();
        let mut children = Vec::new();
        for name in names {
            let child = folder.join(name)?;
            children.extend(self.try_stat(&child)?.map(|stat| (child, stat.kind)));
        }
        Ok(children)
    }

    /// Shows `see` all that is below `folder`, each folder before what is in it. It returns whether to look
    /// inside. A folder below that cannot be opened counts as empty.
    pub fn visit(&self, folder: &Place, see: &mut dyn FnMut(&Place, &Stat) -> Result<bool>) -> Result<()> {
        let mut levels = vec![self.children(folder)?.into_iter()];
        while let Some(level) = levels.last_mut() {
            let Some((child, _)) = level.next() else {
                levels.pop();
                continue;
            };
            if let Some(stat) = self.try_stat(&child)?
                && see(&child, &stat)?
                && stat.kind == Kind::Folder
            {
                levels.push(self.children(&child).unwrap_or_default().into_iter());
            }
        }
        Ok(())
    }

    /// The folders that must be made before anything can be put at `place`, outermost first.
    pub fn missing_parents(&self, place: &Place) -> Result<Vec<Place>> {
        if self.rehearsal().is_none() {
            return Ok(place.missing_parents()?);
        }
        let mut missing = Vec::new();
        for path in place.path().ancestors().skip(1).take_while(|path| path.starts_with(place.root())) {
            let parent = own_place(&Location { root: place.root().to_owned(), path: path.to_owned() })?;
            if self.exists(&parent) {
                break;
            }
            missing.insert(0, parent);
        }
        Ok(missing)
    }
}

impl Rehearsal {
    pub fn effects(&self) -> Vec<Effect> {
        locked(&self.effects).clone()
    }

    pub(super) fn note(&self, effect: Effect) {
        let state = if effect.problem.is_some() { effect.state } else { EffectState::Planned };
        locked(&self.effects).push(Effect { state, ..effect });
    }

    pub fn put(&self, place: &Place, held: Held, stat: Stat) {
        locked(&self.items).insert(place.path().to_owned(), Some((held, stat)));
    }

    /// Makes an item of this kind and length, as of now.
    pub fn make(&self, place: &Place, held: Held, kind: Kind, len: u64) {
        let modified = SystemTime::now();
        let stat = Stat {
            kind,
            len,
            modified,
            accessed: None,
            created: None,
            changed: None,
            mode: 0o644,
            online_only: false,
        };
        self.put(place, held, stat);
    }

    /// `item` is what is at `from`.
    pub fn carry(&self, from: &Path, to: &Path, item: (Held, Stat)) {
        let mut items = locked(&self.items);
        for (path, was) in take_tree(&mut items, from) {
            items.insert(
                to.components().chain(path.components().skip(from.components().count())).collect(),
                was,
            );
        }
        items.insert(from.to_owned(), None);
        items.insert(to.to_owned(), Some(item));
    }

    /// For a temporary item, which the real disk knows nothing of.
    pub fn forget(&self, path: &Path) {
        take_tree(&mut locked(&self.items), path);
    }

    fn find(&self, path: &Path) -> Found {
        let items = locked(&self.items);
        let Some((known, item)) = path.ancestors().find_map(|above| items.get_key_value(above)) else {
            return Found::AsItIs;
        };
        match (item, path.strip_prefix(known)) {
            (Some((held, stat)), _) if known == path => Found::Item(held.clone(), stat.clone()),
            (Some((Held::Real(real), stat)), Ok(below)) if stat.kind == Kind::Folder => {
                Found::Inside(Location { root: real.root.clone(), path: real.path.join(below) })
            }
            _ => Found::Nothing,
        }
    }

    fn differs_in(&self, folder: &Path) -> bool {
        let has_some_inside = locked(&self.items)
            .range(folder.to_owned()..)
            .next()
            .is_some_and(|(path, _)| path.starts_with(folder));
        has_some_inside || !matches!(self.find(folder), Found::AsItIs)
    }

    fn names_in(&self, folder: &Path) -> Vec<PathBuf> {
        let items = locked(&self.items);
        let inside = items
            .range(folder.to_owned()..)
            .map(|(path, _)| path)
            .take_while(|path| path.starts_with(folder));
        inside
            .filter(|path| path.parent() == Some(folder))
            .filter_map(|path| path.file_name())
            .map(PathBuf::from)
            .collect()
    }
}

/// Takes out the item at `top`, and all below it.
fn take_tree<T>(items: &mut BTreeMap<PathBuf, T>, top: &Path) -> Vec<(PathBuf, T)> {
    let paths = Vec::from_iter(
        items.range(top.to_owned()..).map(|(path, _)| path).take_while(|path| path.starts_with(top)).cloned(),
    );
    paths.iter().filter_map(|path| items.remove_entry(path)).collect()
}
