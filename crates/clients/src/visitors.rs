//! The programs that the person has set up by hand. Each has an empty file, so that a server can note one
//! without a lock. Its name is spelled in hexadecimal, since it can be any text.

use std::path::Path;

use crate::{Error, disk};

const FOLDER: &str = "by-hand";

pub(crate) fn note(assistants_folder: &Path, name: &str) -> Result<(), Error> {
    let (folder, file) = (assistants_folder.join(FOLDER), hex::encode(name));
    let write = || disk::create_private_folder(&folder).and_then(|()| std::fs::write(folder.join(&file), ""));
    write().map_err(Error::io("write", &folder))
}

pub(crate) fn all(assistants_folder: &Path) -> Vec<String> {
    let name = |path: &Path| String::from_utf8(hex::decode(path.file_name()?.as_encoded_bytes()).ok()?).ok();
    disk::sorted_entries(&assistants_folder.join(FOLDER)).iter().filter_map(|path| name(path)).collect()
}
