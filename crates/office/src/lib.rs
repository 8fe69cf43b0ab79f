//! Creates and edits Word, Excel and PowerPoint files: bytes in, bytes out.
//!
//! Start at [`create`], [`edit`] or [`Template`]. New files come from writer crates. An existing file is never rebuilt
//! from a model, which would drop whatever the model does not know: an edit splices new XML into the
//! text of a part, and every other part is copied still compressed.

mod blocks;
mod create;
mod error;
mod package;
mod request;
mod sheet;
mod slides;
mod text;
mod value;
mod word;
mod xml;

pub use create::{pictures_named, rows_as_csv, rows_as_workbook};
use error::Result;
pub use error::{Error, ErrorKind};
use package::{Kind, Package};
pub use request::{Axis, Cell, Edit, Edited, Editor, Look, Making, NewKind};
pub use word::{Template, for_setting};

const MAX_TEXT_BYTES: usize = 20 << 20;
/// One edit can concern the whole document. Setting or formatting cells cannot, and is not counted.
const MAX_EDITS: usize = 500;

/// The bytes of what [`make`] makes.
pub fn create(kind: NewKind, text: &str, formulas: bool) -> Result<Vec<u8>> {
    make(kind, text, &Making { formulas, ..Making::default() }).map(|made| made.bytes)
}

/// Makes a Word file from Markdown, or a workbook from Markdown tables or CSV.
pub fn make(kind: NewKind, text: &str, making: &Making) -> Result<Edited> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(Error::too_large(&format!("The text for this file is over {} MB", MAX_TEXT_BYTES >> 20)));
    }
    let text = xml::storable(text.trim_start_matches('\u{feff}'));
    match kind {
        NewKind::Word => create::document(&text, making),
        NewKind::Workbook => create::workbook(&text, making),
    }
}

/// Makes each edit in turn, all or none. `tracked_by` names the author of a Word file's tracked changes.
pub fn edit(bytes: &[u8], edits: &[Edit], tracked_by: Option<&str>) -> Result<Edited> {
    let name = tracked_by.unwrap_or("Assistant").to_owned();
    edit_as(bytes, edits, &Editor { name, tracks_changes: tracked_by.is_some() })
}

/// Like [`edit`], with a name for comments even where changes are not tracked.
pub fn edit_as(bytes: &[u8], edits: &[Edit], editor: &Editor) -> Result<Edited> {
    if edits.iter().filter(|edit| !matches!(edit, Edit::SetCell { .. } | Edit::Format { .. })).count()
        > MAX_EDITS
    {
        return Err(Error::too_large(&format!("This call has more than {MAX_EDITS} edits")));
    }
    let (mut package, kind) = Package::open(bytes)?;
    let notes = match (kind, editor.tracks_changes) {
        (Kind::Word, _) => word::edit(&mut package, edits, editor)?,
        (_, true) => {
            return Err(Error::invalid("Only Word files have tracked changes. Leave trackChanges out."));
        }
        (Kind::Slides, false) => slides::edit(&mut package, edits)?,
        (Kind::Workbook, false) => sheet::edit(&mut package, edits)?,
    };
    Ok(Edited { bytes: package.save()?, notes })
}

/// Gathers the notes of each edit. Where there are several edits, an error says which one failed.
fn each_edit(edits: &[Edit], mut make: impl FnMut(&Edit) -> Result<Vec<String>>) -> Result<Vec<String>> {
    let mut notes = Vec::new();
    for (number, edit) in (1..).zip(edits) {
        let numbered = |said| if edits.len() > 1 { format!("Edit {number}: {said}") } else { said };
        match make(edit) {
            Ok(said) => notes.extend(said.into_iter().map(numbered)),
            Err(error) => return Err(Error { message: numbered(error.message), ..error }),
        }
    }
    Ok(notes)
}

/// "1 row" or "3 rows".
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
