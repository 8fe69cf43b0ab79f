//! Moves large amounts of bytes while the call can still be followed and stopped.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;

use porchlight_sandbox::Place;

use crate::error::Using;
use crate::{Call, Result, fault};

const CHUNK: u64 = 32 << 20;

impl Call {
    /// Makes the new file `to` a copy of `source`, sharing its blocks where the disk can, and
    /// returns it open. `before` is the number of bytes this piece of work has copied so far.
    pub(crate) fn copy_contents(
        &self,
        mut source: &File,
        to: &Place,
        what: &Path,
        before: u64,
    ) -> Result<File> {
        let is_clone = to.create_clone(source);
        let mut copy = if is_clone {
            to.open_for_writing().or_else(|_| to.open().map(|(file, _)| file))
        } else {
            to.create_file()
        }?;
        fault::point(to.path())?;
        if !is_clone {
            // Nobody else may read it until it has its own mode.
            porchlight_sandbox::set_mode(&copy, 0o600).and_then(|()| source.rewind()).using(to)?;
            let mut done = before;
            while let length @ 1.. = io::copy(&mut source.take(CHUNK), &mut copy).using(to)? {
                done += length;
                self.watch().progress("Copying", what, done, None)?;
            }
        }
        fault::point(to.path()).map(|()| copy)
    }
}
