//! Opens locked PDFs with the passwords that the person has given. Each is kept under its file's contents.

use porchlight_api::Remedy;

use super::Extractor;
use crate::source::Opened;
use crate::watch::Deadline;
use crate::worker::Task;
use crate::{Code, Error, Result, secrets};

impl Extractor {
    /// Runs a task, and if the document is locked, again with the password from the keyring.
    pub(super) fn unlocking<T: Task>(
        &self,
        opened: &mut Opened,
        others: &mut [Opened],
        given: Option<&str>,
        task: impl Fn(Option<String>) -> T,
        deadline: Deadline,
    ) -> Result<(T::Output, Vec<u8>)> {
        let is_locked = |error: &Error| error.code == Code::DocumentLocked;
        let mut run = |opened: &mut Opened, password| {
            self.workers.run(
                &task(password),
                [opened].into_iter().chain(others.iter_mut()).collect(),
                deadline,
            )
        };
        let mut result = run(opened, given.map(str::to_owned));
        if given.is_none()
            && result.as_ref().is_err_and(is_locked)
            && let Some(kept) = self.kept_password(opened)?
        {
            result = run(opened, Some(kept));
        }
        result.map_err(|error| match error {
            _ if error.stops_the_call() => error,
            _ if is_locked(&error) && given.is_some() => {
                error.about(&opened.name).told("That password does not open it.", "Check it, and try again.")
            }
            _ if is_locked(&error) && opened.stat.is_some() => {
                error.about(&opened.name).mended_by(Remedy::EnterPassword { path: opened.name.clone() })
            }
            _ => error.about(&opened.name),
        })
    }

    pub fn kept_password(&self, opened: &mut Opened) -> Result<Option<String>> {
        Ok(secrets::get(&self.password_name(opened)?).unwrap_or_default())
    }

    pub fn keep_password(&self, opened: &mut Opened, password: &str) -> Result<()> {
        secrets::set(&self.password_name(opened)?, password)
    }

    fn password_name(&self, opened: &mut Opened) -> Result<String> {
        Ok(format!("document-{}", self.hashes.of(opened)?))
    }
}
