//! What we remember about each assistant, in `assistants/<id>/` of the state folder.
//!
//! Each fact has a file of its own, so a server can note a handshake without waiting for a lock.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use crate::{Error, disk};

const FORMAT: u32 = 1;
const BACKUPS_KEPT: usize = 10;

#[derive(Clone, Copy)]
pub(crate) enum Fact {
    /// The person connected this assistant, and has not disconnected it.
    Connected,
    /// It has reached the server since its entry was last written.
    Handshake,
}

#[derive(Serialize, Deserialize)]
struct Stamp {
    format: u32,
    /// Milliseconds since the Unix epoch.
    at: u64,
}

pub(crate) struct Records {
    folder: PathBuf,
}

impl Records {
    pub fn new(assistants_folder: &Path, id: &str) -> Self {
        Self { folder: assistants_folder.join(id) }
    }

    pub fn has(&self, fact: Fact) -> bool {
        self.path(fact).exists()
    }

    pub fn note(&self, fact: Fact) -> Result<(), Error> {
        let path = self.path(fact);
        // Not synced, to keep a handshake quick: all that is read back is that the file exists.
        let write = || {
            let stamp = serde_json::to_vec(&Stamp { format: FORMAT, at: now() })?;
            disk::stage(&path, stamp.as_slice())?.persist(&path)?;
            Ok(())
        };
        write().map_err(Error::io("write", &path))
    }

    pub fn forget(&self, fact: Fact) -> Result<(), Error> {
        let path = self.path(fact);
        disk::unless_missing(fs::remove_file(&path)).map(drop).map_err(Error::io("remove", &path))
    }

    /// Refuses to change a connection that a later version made and may know more about.
    pub fn check_format(&self) -> Result<(), Error> {
        let path = self.path(Fact::Connected);
        match fs::read(&path).ok().and_then(|bytes| serde_json::from_slice::<Stamp>(&bytes).ok()) {
            Some(stamp) if stamp.format > FORMAT => Err(Error::NewerFormat { path }),
            _ => Ok(()),
        }
    }

    /// Saves what `file` holds now, and drops the oldest copies.
    pub fn back_up(&self, file: &Path, contents: &str) -> Result<(), Error> {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let older = self.backups();
        // Numbered, not dated, so that the order survives a clock that is put back.
        let number = older.iter().filter_map(|path| backup_number(path)).max().map_or(1, |last| last + 1);
        let path = self.folder.join("backups").join(format!("{number:06}-{name}"));
        disk::replace(&path, contents.as_bytes()).map_err(Error::io("save a backup as", &path))?;
        for stale in older.iter().skip(BACKUPS_KEPT - 1) {
            let _ = fs::remove_file(stale);
        }
        Ok(())
    }

    /// Newest first.
    pub fn backups(&self) -> Vec<PathBuf> {
        let paths = disk::sorted_entries(&self.folder.join("backups"));
        paths.into_iter().rev().filter(|path| backup_number(path).is_some()).collect()
    }

    fn path(&self, fact: Fact) -> PathBuf {
        self.folder.join(match fact {
            Fact::Connected => "connected.json",
            Fact::Handshake => "handshake.json",
        })
    }
}

fn backup_number(path: &Path) -> Option<u64> {
    path.file_name()?.to_str()?.split_once('-')?.0.parse().ok()
}

/// Keeps other Porchlight processes from changing any connection until the file is dropped.
pub(crate) fn lock(assistants_folder: &Path) -> Result<File, Error> {
    let path = assistants_folder.join("lock");
    let acquire = || {
        disk::create_private_folder(assistants_folder)?;
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let file = options.create(true).write(true).truncate(false).open(&path)?;
        file.lock()?;
        Ok(file)
    };
    acquire().map_err(Error::io("lock", &path))
}

pub(crate) fn now() -> u64 {
    let elapsed = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    u64::try_from(elapsed.as_millis()).unwrap_or(u64::MAX)
}
