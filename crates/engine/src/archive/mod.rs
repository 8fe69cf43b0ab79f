//! Zip and tar archives. `actions` packs and unpacks them, and a worker reads them.

mod writer;
pub(crate) mod zip_details;

use std::path::{Component, Path};

pub(crate) use writer::Writer;

use crate::{Code, Error, Result};

pub struct Pack {
    /// Each is stored under its own name.
    pub sources: Vec<String>,
    pub archive: String,
    pub format: Format,
    pub overwrite: bool,
    /// Whether a folder's contents are packed too, and not only the folder.
    pub recursive: bool,
    /// A folder put in front of every name.
    pub prefix: Option<String>,
    /// Keep only the names that start with one of these.
    pub only: Vec<String>,
}

pub struct Unpack {
    pub archive: String,
    pub destination: String,
    pub overwrite: bool,
    /// How many leading folders to drop from each name.
    pub strip: usize,
    /// Keep only the names that start with one of these.
    pub only: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Format {
    Zip,
    Tar,
    TarGz,
}

impl Format {
    pub fn named(name: &str) -> Result<Self> {
        Self::of_file(&format!(".{name}"))
            .ok_or_else(|| unsupported(&format!("{name:?} is not an archive format Porchlight knows")))
    }

    pub fn of_file(path: &str) -> Option<Self> {
        let endings =
            [(".zip", Self::Zip), (".tar", Self::Tar), (".tar.gz", Self::TarGz), (".tgz", Self::TarGz)];
        endings
            .into_iter()
            .find(|(ending, _)| path.to_lowercase().ends_with(ending))
            .map(|(_, format)| format)
    }

    pub(crate) fn of_contents(head: &[u8]) -> Option<Self> {
        match head {
            [b'P', b'K', ..] => Some(Self::Zip),
            [0x1f, 0x8b, ..] => Some(Self::TarGz),
            _ => infer::archive::is_tar(head).then_some(Self::Tar),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Zip => "zip",
            Self::Tar => "tar",
            Self::TarGz => "tar.gz",
        }
    }
}

/// A file that holds other files.
#[derive(Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Container {
    Archive(Format),
    Mail,
}

impl Container {
    pub fn named(path: &str) -> Option<Self> {
        let is_mail = [".eml", ".msg"].iter().any(|ending| path.to_lowercase().ends_with(ending));
        Format::of_file(path).map(Self::Archive).or(is_mail.then_some(Self::Mail))
    }

    /// The contents win over the name.
    pub fn of(head: &[u8], path: &str) -> Option<Self> {
        Format::of_contents(head).map(Self::Archive).or_else(|| Self::named(path))
    }
}

pub(crate) fn unsupported(cause: &str) -> Error {
    Error::new(Code::ArchiveFormat, format!("{cause}. Use zip, tar, tar.gz or tgz."))
}

/// Whether the entry `name` is wanted by a list of name prefixes.
pub(crate) fn is_wanted(name: &str, prefixes: &[String]) -> bool {
    prefixes.is_empty() || prefixes.iter().any(|prefix| name.starts_with(prefix.trim_start_matches("./")))
}

/// The folders and the name in an entry's path. `None` for one that is absolute or climbs.
pub(crate) fn names_in(path: &str) -> Option<Vec<&str>> {
    let names: Vec<&str> = path.split('/').filter(|name| !matches!(*name, "" | ".")).collect();
    (!path.starts_with('/') && !crate::names::is_absolute_on_windows(path) && !names.contains(&".."))
        .then_some(names)
}

/// Whether a link `depth` folders down in a tree points at something in that tree. Its `..`s must
/// all come first, since after a name they could climb out through another link.
pub(crate) fn stays_inside(target: &Path, depth: usize) -> bool {
    let components = || target.components().filter(|component| *component != Component::CurDir);
    let climbs = components().take_while(|component| *component == Component::ParentDir).count();
    climbs <= depth && components().skip(climbs).all(|component| matches!(component, Component::Normal(_)))
}
