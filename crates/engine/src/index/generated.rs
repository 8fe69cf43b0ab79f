//! Tells the folders that programmers' tools make from a person's own of the same name.

use std::ffi::OsStr;
use std::path::Path;

use porchlight_sandbox::Link;
use porchlight_sandbox::special::{self, Package};

use super::Indexing;
use crate::list::BULKY_FOLDERS;

const HIDDEN_STORES: [&str; 4] = [".cache", ".next", ".Trash", "DerivedData"];
/// These are ordinary words, so they count only beside a project's file.
const OUTPUT_FOLDERS: [&str; 4] = ["target", "build", "dist", "venv"];
const PROJECT_FILES: [&str; 15] = [
    "package.json",
    "Cargo.toml",
    "pyproject.toml",
    "setup.py",
    "requirements.txt",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "build.sbt",
    "CMakeLists.txt",
    "meson.build",
    "Makefile",
    "go.mod",
    "pubspec.yaml",
    "composer.json",
];

impl Indexing<'_> {
    pub(super) fn is_generated(&self, folder: &Path) -> bool {
        let is_beside = |name: &&str| {
            self.sandbox
                .resolve_path(&folder.with_file_name(name), Link::Keep)
                .and_then(|place| place.stat())
                .is_ok()
        };
        folder.file_name().is_some_and(|name| {
            may_be_generated(name)
                && (!is_among(&OUTPUT_FOLDERS, name) || PROJECT_FILES.iter().any(is_beside))
        })
    }
}

pub(super) fn may_be_generated(name: &OsStr) -> bool {
    is_among(&HIDDEN_STORES, name)
        || is_worth_telling(name)
        || is_among(&BULKY_FOLDERS, name)
        || special::package(name) == Some(Package::Library)
}

/// Nobody looks for a document in a hidden folder or inside a program.
pub(super) fn is_worth_telling(name: &OsStr) -> bool {
    is_among(&OUTPUT_FOLDERS, name) || name == "node_modules"
}

/// Its coming or going changes what the folders beside it are.
pub(super) fn marks_a_project(name: &OsStr) -> bool {
    is_among(&PROJECT_FILES, name)
}

fn is_among(names: &[&str], name: &OsStr) -> bool {
    names.iter().any(|known| name == *known)
}
