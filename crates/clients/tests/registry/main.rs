//! The registry against real files in a throwaway home, under the rules of each system.
#![cfg(test)]
#![expect(clippy::disallowed_methods, reason = "tests set up their own files")]

mod command;
mod editing;
mod hooks;
mod places;
mod states;

use std::fs;
use std::path::{Path, PathBuf};

use porchlight_api::Assistant;
use porchlight_clients::{Machine, Registry, System};
use serde_json::Value;

struct Home {
    folder: tempfile::TempDir,
    registry: Registry,
}

impl Home {
    fn new() -> Self {
        Self::on(System::Linux)
    }

    fn on(system: System) -> Self {
        let folder = tempfile::Builder::new().prefix("Zoë's home ").tempdir().unwrap();
        let registry = registry(Machine::new(system, folder.path()), folder.path());
        let home = Self { folder, registry };
        home.write("app/porchlight", "version 1");
        home
    }

    fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(relative).components().collect()
    }

    fn write(&self, relative: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    fn read(&self, relative: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    fn json(&self, relative: impl AsRef<Path>) -> Value {
        serde_json::from_str(&self.read(relative)).unwrap()
    }

    fn assistant(&self, id: &str) -> Assistant {
        self.registry.list().into_iter().find(|assistant| assistant.id == id).unwrap()
    }

    fn config(&self, id: &str) -> PathBuf {
        self.assistant(id).config_files.remove(0).into()
    }

    fn command(&self) -> PathBuf {
        self.path(format!(".porchlight/bin/porchlight{}", std::env::consts::EXE_SUFFIX))
    }

    /// The contents of each backup, oldest first.
    fn backups(&self, id: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(format!(".porchlight/assistants/{id}/backups"))).unwrap();
        let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        paths.iter().map(|path| self.read(path)).collect()
    }
}

fn registry(machine: Machine, home: &Path) -> Registry {
    Registry::new(machine, &home.join(".porchlight"), home.join("app/porchlight"))
}
