//! The command that assistants are told to start: a copy of this executable in the state folder.
//!
//! The app itself may be run from a disk image, moved or updated; the copy stays where it is.

use std::env::consts::EXE_SUFFIX;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use porchlight_sandbox::flush;

use crate::{Error, System, disk, records};

/// Marks a copy that was replaced while it may still have been running.
const RETIRED: &str = "retired-";

pub(crate) struct StableCommand {
    pub path: PathBuf,
    pub source: PathBuf,
    system: System,
}

impl StableCommand {
    pub fn new(system: System, state_dir: &Path, source: PathBuf) -> Self {
        Self { path: state_dir.join("bin").join(format!("porchlight{EXE_SUFFIX}")), source, system }
    }

    pub fn exists(&self) -> bool {
        self.path.is_file()
    }

    /// A backup program or a sync service may bring the file back without its permission to run.
    pub fn can_run(&self) -> bool {
        #[cfg(unix)]
        return self
            .path
            .metadata()
            .is_ok_and(|file| file.is_file() && std::os::unix::fs::MetadataExt::mode(&file) & 0o100 != 0);
        #[cfg(not(unix))]
        self.exists()
    }

    pub fn as_text(&self) -> Result<&str, Error> {
        self.path.to_str().ok_or_else(|| Error::NotUnicode { path: self.path.clone() })
    }

    /// Makes the copy the same as this executable. Servers started from the old copy keep running.
    pub fn install(&self) -> Result<(), Error> {
        self.sweep_retired();
        if self.can_run() && same_contents(&self.source, &self.path).unwrap_or(false) {
            return Ok(());
        }
        let source = File::open(&self.source).map_err(Error::io("read", &self.source))?;
        self.replace_with(source).map_err(Error::io("write", &self.path))
    }

    fn replace_with(&self, source: File) -> io::Result<()> {
        // Bytes only: `fs::copy` would bring along the quarantine mark of a downloaded app.
        let staged = disk::stage(&self.path, source)?;
        #[cfg(unix)]
        staged.as_file().set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        flush(staged.as_file())?;
        // Closed first, since a file that is open for writing cannot be started.
        let staged = staged.into_temp_path();

        if self.system != System::Windows || !self.exists() {
            return Ok(staged.persist(&self.path)?);
        }
        // Windows refuses to replace a running program, but lets it be renamed.
        let retired = self.path.with_file_name(format!("{RETIRED}{}{EXE_SUFFIX}", records::now()));
        fs::rename(&self.path, &retired)?;
        staged.persist(&self.path).map_err(|failure| {
            let _ = fs::rename(&retired, &self.path);
            failure.error
        })
    }

    /// One that is still running cannot be removed, and waits for the next sweep.
    fn sweep_retired(&self) {
        for path in self.path.parent().map(disk::sorted_entries).unwrap_or_default() {
            if path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(RETIRED)) {
                let _ = fs::remove_file(path);
            }
        }
    }
}

fn same_contents(left: &Path, right: &Path) -> io::Result<bool> {
    if fs::metadata(left)?.len() != fs::metadata(right)?.len() {
        return Ok(false);
    }
    let open = |path| File::open(path).map(|file| BufReader::with_capacity(1 << 18, file));
    let (mut left, mut right) = (open(left)?, open(right)?);
    loop {
        let (left_bytes, right_bytes) = (left.fill_buf()?, right.fill_buf()?);
        let length = left_bytes.len().min(right_bytes.len());
        if length == 0 || left_bytes[..length] != right_bytes[..length] {
            return Ok(left_bytes.is_empty() && right_bytes.is_empty());
        }
        left.consume(length);
        right.consume(length);
    }
}
