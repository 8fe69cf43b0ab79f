//! Porchlight's own folder, and the ways its processes coordinate through it.

use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use porchlight_api::Topic;
use porchlight_sandbox::{flush, retry_rename};

use crate::Result;
use crate::error::At;

const SIGNALS: [(Topic, &str); 5] = [
    (Topic::Activity, "activity"),
    (Topic::Assistants, "assistants"),
    (Topic::Cache, "cache"),
    (Topic::Settings, "settings"),
    (Topic::Index, "index"),
];

#[derive(Clone)]
pub struct Home {
    path: PathBuf,
    relay: Option<Arc<dyn Fn(Topic) + Send + Sync>>,
}

/// Held until it is dropped or its process dies.
#[derive(Debug)]
pub struct Lock(File);

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough while a child that is being spawned shares the descriptor.
        let _ = self.0.unlock();
    }
}

impl Home {
    /// `$PORCHLIGHT_HOME`, else `~/.porchlight`. Touches no disk.
    pub fn from_environment() -> Result<Self> {
        let chosen = std::env::var_os("PORCHLIGHT_HOME").filter(|path| !path.is_empty()).map(PathBuf::from);
        let path = chosen.or_else(|| Some(std::env::home_dir()?.join(".porchlight")));
        let path = path
            .ok_or_else(|| io::Error::other("there is no home folder; set PORCHLIGHT_HOME"))
            .at("~".as_ref())?;
        Ok(Self::at(std::path::absolute(&path).at(&path)?))
    }

    pub fn at(path: PathBuf) -> Self {
        Self { path, relay: None }
    }

    /// Hands signals of activity to `relay`, whose job it becomes to send them.
    pub fn relaying_activity(self, relay: impl Fn(Topic) + Send + Sync + 'static) -> Self {
        Self { relay: Some(Arc::new(relay)), ..self }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A folder inside, private to the user and made if it is missing.
    pub fn folder(&self, name: &str) -> Result<PathBuf> {
        let path = self.path.join(name);
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&path).at(&path)?;
        Ok(path)
    }

    /// Deletes a folder whose contents can be rebuilt.
    pub(crate) fn discard(&self, name: &str) -> Result<()> {
        let folder = self.folder(name)?;
        fs::remove_dir_all(&folder).at(&folder)
    }

    /// Replaces a file at the top of the folder, so that no reader sees half of it.
    pub fn write(&self, name: &str, contents: &[u8]) -> Result<()> {
        let path = self.path.join(name);
        let mut draft = tempfile::NamedTempFile::new_in(self.folder("")?).at(&path)?;
        draft.write_all(contents).and_then(|()| flush(draft.as_file())).at(&path)?;
        // On Windows `keep` clears the "temporary" attribute, which backups skip. Unlike `persist`,
        // `rename` replaces a file that a reader has open there.
        let draft = draft.into_temp_path().keep().map_err(io::Error::from).at(&path)?;
        retry_rename(|| fs::rename(&draft, &path)).inspect_err(|_| drop(fs::remove_file(&draft))).at(&path)
    }

    pub fn has(&self, name: &str) -> bool {
        self.path.join(name).exists()
    }

    /// A file that is not there counts as removed.
    pub fn remove(&self, name: &str) -> Result<()> {
        let path = self.path.join(name);
        match fs::remove_file(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed.at(&path),
        }
    }

    /// `None` if the file does not exist.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let path = self.path.join(name);
        match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            read => read.map(Some).at(&path),
        }
    }

    pub fn lock(&self, name: &str) -> Result<Lock> {
        let file = self.open_lock(name)?;
        file.lock().at(&self.path)?;
        Ok(Lock(file))
    }

    /// `None` while someone else holds it.
    pub fn try_lock(&self, name: &str) -> Result<Option<Lock>> {
        let file = self.open_lock(name)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Lock(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error).at(&self.path),
        }
    }

    pub(crate) fn remove_lock(&self, name: &str) {
        let _ = fs::remove_file(self.path.join("locks").join(name));
    }

    /// Tells the sidecar, if one is watching [`Self::signals`], that the window is out of date.
    /// A file of its own is written because macOS reports no change to a database that stays open.
    pub fn signal(&self, topic: Topic) {
        if let Some(relay) = self.relay.as_ref().filter(|_| topic == Topic::Activity) {
            relay(topic);
        } else if let Some((_, name)) = SIGNALS.iter().find(|(known, _)| *known == topic) {
            // A watcher makes the folder, so without it there is nobody to tell.
            let _ =
                open_to_write(&self.path.join("signals").join(name)).map(|mut file| file.write_all(b"\n"));
        }
    }

    pub fn signals(&self) -> Result<PathBuf> {
        self.folder("signals")
    }

    /// What a change to this file in [`Self::signals`] is about.
    pub fn topic_of(signal: &Path) -> Option<Topic> {
        SIGNALS.iter().find(|(_, name)| signal.ends_with(name)).map(|&(topic, _)| topic)
    }

    fn open_lock(&self, name: &str) -> Result<File> {
        let path = self.path.join("locks").join(name);
        open_to_write(&path).or_else(|_| self.folder("locks").and_then(|_| open_to_write(&path)))
    }
}

fn open_to_write(path: &Path) -> Result<File> {
    OpenOptions::new().write(true).create(true).truncate(false).open(path).at(path)
}
