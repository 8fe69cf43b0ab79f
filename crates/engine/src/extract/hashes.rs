//! Remembers documents' content hashes, so that a cached one need not be read at all.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use crate::checksum::content_hash;
use crate::source::Opened;
use crate::{Result, locked};

const MOST_REMEMBERED: usize = 2000;
/// A disk's clock ticks coarsely, so a file changed this recently could change again and keep its times.
const SETTLING_TIME: Duration = Duration::from_secs(2);

/// Path, length, and the times of modification and of change.
type Identity = (String, u64, SystemTime, SystemTime);

#[derive(Default)]
pub(super) struct Hashes(Mutex<HashMap<Identity, String>>);

impl Hashes {
    pub fn of(&self, opened: &mut Opened) -> Result<String> {
        let identity = opened.stat.as_ref().and_then(|stat| {
            let changed =
                stat.changed.filter(|changed| changed.elapsed().is_ok_and(|age| age > SETTLING_TIME))?;
            Some((opened.name.clone(), stat.len, stat.modified, changed))
        });
        if let Some(hash) = identity.as_ref().and_then(|identity| locked(&self.0).get(identity).cloned()) {
            return Ok(hash);
        }
        let hashed = content_hash(opened.whole()?);
        let hash = hashed.map_err(|error| opened.error(error))?;
        let mut hashes = locked(&self.0);
        if hashes.len() >= MOST_REMEMBERED {
            hashes.clear();
        }
        hashes.extend(identity.map(|identity| (identity, hash.clone())));
        Ok(hash)
    }
}
