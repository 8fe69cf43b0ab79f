//! Creates and edits Word, Excel and PowerPoint files.

use porchlight_convert::{Request, Summary};
use porchlight_office::{Edit, NewKind};
use porchlight_sandbox::Link;

use super::worker::Task;
use crate::deed::Verb;
use crate::edit::Revision;
use crate::{Call, Error, Result};

pub struct DocumentEdit {
    /// Of the Markdown.
    pub diff: String,
    /// Counts for each part, and places left alone.
    pub notes: Vec<String>,
}

impl Call {
    pub(crate) fn create_document(&self, kind: NewKind, text: &str, formulas: bool) -> Result<Vec<u8>> {
        Ok(self.work::<()>(Task::CreateDocument { kind, formulas }, text.as_bytes(), "the document")?.1)
    }

    /// Makes each edit in turn, all or none. With `tracked`, Word shows them as the assistant's tracked changes.
    pub fn edit_document(
        &self,
        path: &str,
        edits: &[Edit],
        tracked: bool,
        dry_run: bool,
    ) -> Result<DocumentEdit> {
        self.attempt_at(if dry_run { Verb::PREVIEW } else { Verb::EDIT }, path, Link::Follow, |place, _| {
            if edits.is_empty() {
                return Err(Error::invalid(
                    "`edits` is empty. Give at least one, such as oldText and newText.",
                ));
            }
            self.rules(place.root()).check_change(place.path())?;
            let markdown = |bytes: &[u8]| {
                let (_, markdown) = self.work::<Summary>(Task::Convert(Request::default()), bytes, path)?;
                String::from_utf8(markdown).map_err(Error::internal)
            };
            let notes = std::cell::RefCell::new(Vec::new());
            let revisions = self.revise(dry_run, || {
                let (old, seen) = self.load(&place)?;
                let tracked_by = tracked.then(|| self.context.caller.actor.clone());
                let (said, bytes) =
                    self.work(Task::EditDocument { edits: edits.to_vec(), tracked_by }, &old, path)?;
                notes.replace(said);
                // Reading the result back also proves that it opens, before it replaces anything.
                Ok(vec![Revision {
                    place: place.clone(),
                    seen,
                    before: markdown(&old)?,
                    after: markdown(&bytes)?,
                    bytes,
                }])
            })?;
            Ok(DocumentEdit { diff: revisions.iter().map(Revision::diff).collect(), notes: notes.take() })
        })
    }
}
