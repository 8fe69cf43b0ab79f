//! Tells whether something Porchlight created is still as it was left.

use std::path::Path;

use porchlight_sandbox::{Kind, Place, Walk};

use crate::Result;
use crate::checksum::content_hash;
use crate::error::Using;

/// A larger file, like each file of a tree, is judged by its size and time.
const MOST_BYTES_HASHED: u64 = 16 << 20;
/// File managers leave these in any folder that the person looks at.
const LITTER: [&str; 3] = [".DS_Store", "Thumbs.db", "desktop.ini"];

pub(crate) fn of(place: &Place) -> Result<String> {
    let stat = place.stat()?;
    if stat.kind == Kind::File && stat.len <= MOST_BYTES_HASHED {
        return content_hash(place.open()?.0).using(place);
    }
    by_names_and_times(place)
}

/// Reads no file, so it costs the same however large they are.
pub(super) fn by_names_and_times(place: &Place) -> Result<String> {
    let mut hasher = blake3::Hasher::new_derive_key("tree");
    if place.stat()?.kind != Kind::Folder {
        add(&mut hasher, Path::new(""), place)?;
    } else {
        for entry in Walk::everything(place)?
            .filter(|entry| !LITTER.iter().any(|litter| entry.place.name() == *litter))
        {
            add(
                &mut hasher,
                entry.place.path().strip_prefix(place.path()).unwrap_or(entry.place.path()),
                &entry.place,
            )?;
        }
    }
    Ok(hasher.finalize().to_string())
}

pub(super) fn of_empty_folder() -> String {
    blake3::Hasher::new_derive_key("tree").finalize().to_string()
}

fn add(hasher: &mut blake3::Hasher, relative: &Path, place: &Place) -> Result<()> {
    let stat = place.stat()?;
    let state = match stat.kind {
        Kind::File => {
            format!("file {} {}", stat.len, super::rewrite::timestamp(stat.modified).as_nanosecond())
        }
        Kind::Link => format!("link {}", place.link_target()?.display()),
        Kind::Folder | Kind::Other => String::new(),
    };
    hasher
        .update(relative.as_os_str().as_encoded_bytes())
        .update(b"\0")
        .update(state.as_bytes())
        .update(b"\0");
    Ok(())
}
