//! Puts files that were made in memory in their places, all or none.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use porchlight_api::Act;
use porchlight_sandbox::{Arrival, Kind, Link};

use super::{Done, require_whole_package};
use crate::change::tree::taken;
use crate::names::folded;
use crate::{Call, Code, Error, Result};

pub struct NewFiles {
    pub(crate) files: Vec<NewFile>,
    pub(crate) overwrite: bool,
}

/// A new file that is ready to be put in its place.
pub(crate) struct NewFile {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    pub modified: Option<SystemTime>,
    pub download_mark: Option<Vec<u8>>,
}

impl Call {
    /// All or none. `from` is the file in a container that they are copies of.
    pub(crate) fn put_new_files(
        &self,
        files: &[NewFile],
        overwrite: bool,
        from: Option<&Path>,
    ) -> Result<Done> {
        let mut done =
            Done { path: files.first().map(|file| file.path.clone()).unwrap_or_default(), ..Done::default() };
        self.atomically(|operation| {
            for file in files {
                self.check()?;
                let place = self.resolve(&file.path.to_string_lossy(), Link::Follow)?;
                self.rules(place.root()).check_change(place.path())?;
                match self.disk.try_stat(&place)?.map(|stat| stat.kind) {
                    Some(Kind::Folder) => {
                        return Err(Error::new(
                            Code::IsFolder,
                            format!("{} is a folder. Choose another name.", place.path().display()),
                        ));
                    }
                    Some(_) if !overwrite => return Err(taken(&place)),
                    Some(_) => require_whole_package(&place)
                        .and_then(|()| self.download_file(&place))
                        .map(|()| done.existed = true)?,
                    None => {}
                }
                let mut tree = self.new_tree(&place, Arrival::Unpacked)?;
                tree.download_mark.clone_from(&file.download_mark);
                let staged = tree.admit(Path::new(""), Kind::File)?;
                tree.add_stream(&staged, file.bytes.as_slice(), None, file.modified)
                    .map_err(|error| tree.blame(error))?;
                tree.install(
                    operation,
                    overwrite,
                    if from.is_some() { Act::Copy } else { Act::Create },
                    from,
                )?;
                (done.files, done.bytes) = (done.files + 1, done.bytes + file.bytes.len() as u64);
            }
            Ok(())
        })?;
        Ok(done)
    }
}

/// Numbers each path that an earlier one has, on any kind of disk.
pub(crate) fn told_apart(wanted: &[PathBuf]) -> Vec<PathBuf> {
    let key = |path: &Path| folded(&path.to_string_lossy());
    let mut taken: HashSet<String> = wanted.iter().map(|path| key(path)).collect();
    let mut copies = HashMap::new();
    let free = |path: &PathBuf| {
        let Some(copy) = copies.get_mut(&key(path)) else {
            copies.insert(key(path), 1);
            return path.clone();
        };
        let [stem, extension] =
            [path.file_stem(), path.extension()].map(|part| part.unwrap_or_default().to_string_lossy());
        loop {
            *copy += 1;
            let numbered = path.with_file_name(format!("{stem} ({copy}).{extension}"));
            if taken.insert(key(&numbered)) {
                return numbered;
            }
        }
    };
    wanted.iter().map(free).collect()
}
