//! One configuration file: reading it, and changing it safely.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::records::Records;
use crate::syntax::{Fault, Syntax};
use crate::{Error, disk};

const BOM: &str = "\u{feff}";
/// Claude Code's file, by far the largest, reaches some tens of MiB.
const LIMIT_MIB: u64 = 256;
/// How often to start again when the assistant saves the file while we edit it.
const ATTEMPTS: usize = 3;

/// Something of ours that goes into a configuration's text, and comes out again.
pub(crate) trait Addition {
    /// Returns the text unchanged if it is already there.
    fn add_to(&self, text: &str) -> Result<String, Fault>;
    /// Returns the text unchanged if it is not there.
    fn remove_from(&self, text: &str) -> Result<String, Fault>;
}

pub(crate) struct Config {
    pub path: PathBuf,
    pub syntax: Syntax,
    /// Without this a byte-order mark is dropped, as it would keep the assistant from reading our entry.
    pub keeps_bom: bool,
    /// What to start from if the file is missing, so that creating it hides none of the person's servers.
    pub inherited: Option<PathBuf>,
}

impl Config {
    pub fn read(&self) -> Result<Value, Error> {
        let text = self.or_inherited(read_text(&self.path)?.as_deref())?;
        self.syntax.parse(split_bom(&text).1).map_err(|fault| unparsable(&self.path, fault))
    }

    /// Fails for what would make [`Self::add`] fail, short of the disk, and changes nothing.
    pub fn check(&self, addition: &dyn Addition) -> Result<(), Error> {
        let old = read_text(&self.path)?;
        let new = self.with(addition, &self.or_inherited(old.as_deref())?)?;
        if old.is_some_and(|old| old != new) { self.check_writable() } else { Ok(()) }
    }

    /// Returns whether the file changed.
    pub fn add(&self, addition: &dyn Addition, records: &Records) -> Result<bool, Error> {
        self.update(records, |old| self.with(addition, &self.or_inherited(old)?).map(Some))
    }

    pub fn remove(&self, addition: &dyn Addition, records: &Records) -> Result<(), Error> {
        let without = |old: &str| {
            let new = self.without(addition, old)?;
            Ok(if new == old { new } else { self.original_of(old, addition, records).unwrap_or(new) })
        };
        self.update(records, |old| old.map(without).transpose()).map(drop)
    }

    /// The backup that differs from `text` by nothing but `addition`. It knows what the text alone cannot
    /// tell, such as whether an empty list of servers was there before us.
    fn original_of(&self, text: &str, addition: &dyn Addition, records: &Records) -> Option<String> {
        records.backups().iter().filter_map(|backup| fs::read_to_string(backup).ok()).find(|backup| {
            self.with(addition, backup).is_ok_and(|added| added == text)
                && self.without(addition, backup).is_ok_and(|removed| removed == *backup)
        })
    }

    fn with(&self, addition: &dyn Addition, text: &str) -> Result<String, Error> {
        let (bom, body) = split_bom(text);
        self.assemble(if self.keeps_bom { bom } else { "" }, addition.add_to(body))
    }

    fn without(&self, addition: &dyn Addition, text: &str) -> Result<String, Error> {
        let (bom, body) = split_bom(text);
        self.assemble(bom, addition.remove_from(body))
    }

    /// Parses the edited text too, so that no slip of ours can reach the disk.
    fn assemble(&self, bom: &str, body: Result<String, Fault>) -> Result<String, Error> {
        body.and_then(|body| self.syntax.parse(&body).map(|_| format!("{bom}{body}")))
            .map_err(|fault| unparsable(&self.path, fault))
    }

    fn or_inherited(&self, own: Option<&str>) -> Result<String, Error> {
        match (own, &self.inherited) {
            (None, Some(inherited)) => {
                let text = read_text(inherited)?.unwrap_or_default();
                self.syntax.parse(split_bom(&text).1).map_err(|fault| unparsable(inherited, fault))?;
                Ok(text)
            }
            _ => Ok(own.unwrap_or_default().to_owned()),
        }
    }

    /// `change` maps the old text to the new; `None` stands for no file.
    fn update(
        &self,
        records: &Records,
        change: impl Fn(Option<&str>) -> Result<Option<String>, Error>,
    ) -> Result<bool, Error> {
        for attempt in 0..=ATTEMPTS {
            // Every pass but the first is also the read-back of the one before.
            let old = read_text(&self.path)?;
            let Some(new) = change(old.as_deref())?.filter(|new| Some(new) != old.as_ref()) else {
                return Ok(attempt > 0);
            };
            if attempt == ATTEMPTS {
                break;
            }
            if let Some(old) = &old {
                self.check_writable()?;
                records.back_up(&self.path, old)?;
            }
            // The assistant takes no lock of ours, so the most we can do is look again at the last moment.
            if read_text(&self.path)? == old {
                disk::replace(&self.path, new.as_bytes()).map_err(Error::io("write", &self.path))?;
            }
        }
        Err(Error::Overwritten { path: self.path.clone() })
    }

    /// Renaming over a read-only file would succeed, against its owner's wish.
    fn check_writable(&self) -> Result<(), Error> {
        let metadata = fs::metadata(&self.path).map_err(Error::io("read", &self.path))?;
        if metadata.permissions().readonly() {
            Err(Error::ReadOnly { path: self.path.clone() })
        } else {
            Ok(())
        }
    }
}

/// JSON and TOML are UTF-8 by definition, and assistants read them as nothing else.
fn read_text(path: &Path) -> Result<Option<String>, Error> {
    let Some(metadata) = disk::unless_missing(fs::metadata(path)).map_err(Error::io("read", path))? else {
        return Ok(None);
    };
    if !metadata.is_file() {
        return Err(Error::io("read", path)(std::io::Error::other("it is not an ordinary file")));
    }
    if metadata.len() > LIMIT_MIB << 20 {
        return Err(Error::TooLarge { path: path.to_owned(), limit_mib: LIMIT_MIB });
    }
    let bytes = fs::read(path).map_err(Error::io("read", path))?;
    String::from_utf8(bytes).map(Some).map_err(|error| {
        let cause = "the file must be saved as UTF-8";
        unparsable(path, Fault::at(error.as_bytes(), error.utf8_error().valid_up_to(), cause))
    })
}

fn split_bom(text: &str) -> (&str, &str) {
    text.strip_prefix(BOM).map_or(("", text), |body| (BOM, body))
}

fn unparsable(path: &Path, Fault { line, cause }: Fault) -> Error {
    Error::Unparsable { path: path.to_owned(), line, cause }
}
