//! Tools that look back at changes, and take them back.

pub(crate) mod history;
pub(crate) mod undo;
