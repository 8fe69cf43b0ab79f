//! What a search may ask of an item, short of reading it.

use std::ops::RangeInclusive;
use std::time::SystemTime;

use jiff::Timestamp;
use porchlight_sandbox::Kind;

use super::Pattern;
use crate::Result;
use crate::read::LocalDetails;

#[derive(Clone, Debug)]
pub enum Condition {
    /// Holds where the pattern matches the attribute, or with `false` where it does not.
    Text(TextAttribute, Pattern, bool),
    /// Holds where a file's size is in the range, or with `false` where it is not.
    Size(RangeInclusive<u64>, bool),
    Modified(RangeInclusive<Timestamp>),
    Created(RangeInclusive<Timestamp>),
}

#[derive(Clone, Copy, Debug)]
pub enum TextAttribute {
    Name,
    Kind,
    Mime,
}

pub fn kind_name(kind: Kind) -> &'static str {
    match kind {
        Kind::File => "file",
        Kind::Folder => "directory",
        Kind::Link => "symlink",
        Kind::Other => "other",
    }
}

impl Condition {
    /// Whether it tests the name, and fails each of these.
    pub(super) fn rules_out(&self, names: &[String]) -> bool {
        let Self::Text(TextAttribute::Name, pattern, true) = self else { return false };
        names.iter().all(|name| matches!(pattern.find_from(name, 0), Ok(None)))
    }

    pub(super) fn holds(&self, details: &LocalDetails) -> Result<bool> {
        let within = |time: Option<SystemTime>, range: &RangeInclusive<Timestamp>| {
            time.and_then(|time| Timestamp::try_from(time).ok()).is_some_and(|time| range.contains(&time))
        };
        Ok(match self {
            Self::Text(attribute, pattern, wanted) => {
                let text = match attribute {
                    TextAttribute::Name => &crate::words::name(&details.path),
                    TextAttribute::Kind => kind_name(details.stat.kind),
                    TextAttribute::Mime => details.mime.as_deref().unwrap_or_default(),
                };
                pattern.find_from(text, 0)?.is_some() == *wanted
            }
            Self::Size(range, wanted) => {
                details.stat.kind == Kind::File && range.contains(&details.stat.len) == *wanted
            }
            Self::Modified(range) => within(Some(details.stat.modified), range),
            Self::Created(range) => within(details.stat.created, range),
        })
    }
}
