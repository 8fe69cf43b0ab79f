use porchlight_api::Effect;
use porchlight_sandbox::Link;

use super::{Done, require_whole_package};
use crate::{Call, Code, Error, Result, words};

impl Call {
    pub(super) fn delete(&self, path: &str, recursive: bool, intent: &mut Effect) -> Result<Done> {
        let place = self.target(path, Link::Keep, intent)?;
        intent.is_folder = self.disk.is_folder(&place)?;
        if !recursive
            && intent.is_folder
            && place.path() != place.root()
            && !self.disk.children(&place)?.is_empty()
        {
            let message = format!(
                "{} is not empty. Set recursive to true to delete it with all it holds.",
                place.path().display()
            );
            return Err(Error::new(Code::FolderNotEmpty, message));
        }
        require_whole_package(&place)?;
        // Undo must have its contents to keep.
        self.download_file(&place)?;
        let tally = self.atomically(|operation| operation.remove(&place))?;
        Ok(Done {
            path: place.path().to_owned(),
            files: tally.files,
            bytes: tally.bytes,
            existed: true,
            ..Done::default()
        })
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
