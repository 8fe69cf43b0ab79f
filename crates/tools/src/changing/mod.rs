//! Tools that create, edit, move or delete.

pub(crate) mod archive;
pub(crate) mod convert_files;
pub(crate) mod copy_paste;
pub(crate) mod create_directory;
pub(crate) mod edit_document;
pub(crate) mod edit_file;
pub(crate) mod fill_template;
pub(crate) mod move_file;
pub(crate) mod one_action;
pub(crate) mod write;
pub(crate) mod write_file;

use porchlight_api::{Act, Effect};

/// What is recorded of an entry that is too malformed to say which file it means.
fn unknown_change() -> Effect {
    Effect::on(Act::Change, "a file")
}
