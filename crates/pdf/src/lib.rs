//! Makes and joins PDFs, and fills in their forms: bytes in, bytes out.
//!
//! Start at [`Binder`], which takes pages from PDFs, pictures and Word files, or at [`Form`].
//! Pages are copied and never drawn again. Setting text is left to a library, in `setting`.

mod binder;
mod form;
mod mending;
mod objects;
mod searchable;
mod setting;
mod source;

pub use binder::Binder;
pub use form::Form;
use porchlight_convert::{Error, ErrorKind, Format};
pub use searchable::with_recognised_text;

type Result<T> = std::result::Result<T, Error>;

fn damaged() -> Error {
    Error::damaged(Format::Pdf)
}

/// A corrected request would work.
fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::BadSelection, message)
}

fn unsupported(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Unsupported, message)
}
