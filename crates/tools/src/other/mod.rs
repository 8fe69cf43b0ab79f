//! Tools that touch no file.

pub(crate) mod question;
pub(crate) mod test;
