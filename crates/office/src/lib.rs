//! Creates and edits Word, Excel and PowerPoint files: bytes in, bytes out.
#![allow(dead_code)]

mod error;
mod request;

pub use error::{Error, ErrorKind};
pub use request::{Cell, Edit, Edited, NewKind};

pub fn create(_kind: NewKind, _text: &str, _formulas: bool) -> Result<Vec<u8>, Error> {
    Err(Error::unsupported("Creating documents is not available yet."))
}

pub fn edit(_bytes: &[u8], _edits: &[Edit], _tracked_by: Option<&str>) -> Result<Edited, Error> {
    Err(Error::unsupported("Editing documents is not available yet."))
}
