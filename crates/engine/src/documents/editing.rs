//! Edits Word, Excel and PowerPoint files, and fills in PDF forms.

use porchlight_convert::Format;
use porchlight_office::{Edit, Editor};
use porchlight_sandbox::Link;

use crate::edit::Revision;
use crate::source::Opened;
use crate::worker::tasks::{EditDocument, MarkdownOfEach};
use crate::{Call, Error, Result};
use porchlight_api::Act;

pub struct DocumentEdit {
    /// Of the Markdown.
    pub diff: String,
    /// Counts for each part, and places left alone.
    pub notes: Vec<String>,
    /// It is a workbook or a form, whose notes list the cells or fields that changed.
    pub lists_changes: bool,
}

impl Call {
    /// Makes each edit in turn, all or none. With `tracked`, Word shows them as the assistant's tracked changes.
    pub fn edit_document(
        &self,
        path: &str,
        edits: &[Edit],
        tracked: bool,
        dry_run: bool,
    ) -> Result<DocumentEdit> {
        self.attempt_at(Act::Edit, path, Link::Follow, |place, _| {
            if edits.is_empty() {
                return Err(Error::invalid(
                    "`edits` is empty. Give at least one, such as oldText and newText.",
                ));
            }
            self.rules(place.root()).check_change(place.path())?;
            let workers = &self.engine.extractor.workers;
            let editor = Editor { name: self.context.caller.actor.clone(), tracks_changes: tracked };

            let (revisions, notes) = self.revise(dry_run, || {
                let (old, seen) = self.load(&place)?;
                let mut old = Opened::bytes_named(old, path)?;
                let task =
                    EditDocument { edits: edits.to_vec(), editor: editor.clone(), is_pdf: old.is_pdf() };
                let (notes, bytes) = workers.run(&task, vec![&mut old], self.deadline())?;
                // Reading the result back also proves that it opens, before it replaces anything.
                let mut new = Opened::bytes_named(bytes.clone(), path)?;
                let (texts, _) = workers.run(&MarkdownOfEach, vec![&mut old, &mut new], self.deadline())?;
                let [before, after] =
                    texts.try_into().map_err(|_| Error::internal("a version was not read"))?;
                Ok((vec![Revision { place: place.clone(), seen, before, after, bytes, note: None }], notes))
            })?;
            let lists_changes =
                matches!(Format::from_extension(&place.extension()), Some(Format::Xlsx | Format::Pdf));
            Ok(DocumentEdit { diff: revisions.iter().map(Revision::diff).collect(), notes, lists_changes })
        })
    }
}
