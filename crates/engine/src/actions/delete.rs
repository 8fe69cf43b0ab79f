use porchlight_sandbox::{Kind, Link, Place, Tally};

use super::{Action, Done};
use crate::Proposal;
use crate::call::deed::Deed;
use crate::{Call, Code, Error, Result, words};

impl Call {
    pub(super) fn delete(&self, path: &str, recursive: bool, dry_run: bool, deed: &mut Deed) -> Result<Done> {
        let place = self.target(path, Link::Keep, deed)?;
        let mut tally = self.check_delete(&place, recursive)?;
        if !dry_run {
            // The folder may have filled up since the batch was put to the person.
            self.seek_approval([], tally.files, || Proposal {
                details: vec![format!("Delete {}.", place.path().display())],
                ..Proposal::default()
            })?;
            tally = self.atomically(|operation| operation.remove(&place))?;
        }
        if tally.files > 1 {
            deed.object = format!("{} ({})", deed.object, words::count(tally.files, "file"));
        }
        Ok(Done {
            path: place.path().to_owned(),
            files: tally.files,
            bytes: tally.bytes,
            existed: true,
            ..Done::default()
        })
    }

    fn check_delete(&self, place: &Place, recursive: bool) -> Result<Tally> {
        if !recursive
            && place.path() != place.root()
            && place.stat()?.kind == Kind::Folder
            && !place.children()?.is_empty()
        {
            let message = format!(
                "{} is not empty. Set recursive to true to delete it with all it holds.",
                place.path().display()
            );
            return Err(Error::new(Code::FolderNotEmpty, message));
        }
        Ok(self.rules(place.root()).check_removal(place, None)?)
    }

    pub(super) fn files_deleted_by(&self, action: &Action) -> u64 {
        let Action::Delete { path, recursive } = action else { return 0 };
        self.resolve(path, Link::Keep)
            .and_then(|place| self.check_delete(&place, *recursive))
            .map_or(0, |tally| tally.files)
    }

    /// For a delete's reply: deleting frees no space yet.
    pub fn note_on_space_held(&self) -> Result<String> {
        let (held, days) = (
            words::size(self.engine.history()?.undo_space()?.bytes),
            self.context.settings.preferences.undo_days,
        );
        Ok(format!(
            "No space is freed yet: {held} is held for undo, for up to {days} days. Only the person can free it early, in Porchlight's Settings."
        ))
    }
}
