//! What long work looks at as it goes: the clock, its cancellation, and whether it is still allowed.

use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use porchlight_api::{Access, Remedy};
use porchlight_store::{Home, SavedFolder, Settings};

use crate::{Code, Control, Error, PERSON, Progress, Result, locked, words};

/// Reading stops here and answers with what it has, well before any client gives up.
pub(crate) const READING_TIME: Duration = Duration::from_secs(35);
/// How often long work looks whether the person has paused it or tightened what is allowed.
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

pub(crate) struct Watch {
    pub control: Arc<Control>,
    /// `None` for the person's own work, which no setting stops.
    terms: Option<Terms>,
    last_look: Mutex<Duration>,
}

/// The settings under which work was allowed to start.
pub(crate) struct Terms {
    pub home: Home,
    pub settings: Arc<Settings>,
    pub uses_saved_folders: bool,
    pub actor: String,
}

/// When to give a worker up, and whom to tell meanwhile.
#[derive(Clone, Copy)]
pub(crate) struct Deadline<'a> {
    /// `None` for never.
    pub at: Option<Instant>,
    pub watch: &'a Watch,
}

impl Watch {
    pub fn new(control: Arc<Control>, terms: Option<Terms>) -> Self {
        Self { control, terms, last_look: Mutex::default() }
    }

    /// Fails once the work is cancelled, or the person has paused or tightened what is allowed.
    pub fn check(&self) -> Result<()> {
        if self.control.is_cancelled() {
            return Err(Error::new(
                Code::Cancelled,
                "The call was cancelled. Make it again if it is still wanted.",
            ));
        }
        let now = self.control.elapsed();
        let mut last_look = locked(&self.last_look);
        if now >= *last_look + BETWEEN_LOOKS {
            self.check_settings()?;
            *last_look = now;
        }
        Ok(())
    }

    pub fn check_settings(&self) -> Result<()> {
        let Some(Terms { home, settings: before, uses_saved_folders, actor }) = &self.terms else {
            return Ok(());
        };
        let now = Settings::load(home)?;
        check_open(&now, actor)?;
        if hides_more(before, &now) || (*uses_saved_folders && shares_less(before, &now)) {
            let message = "The person changed the shared folders or privacy rules during this call, so it was stopped. Make it again.";
            return Err(Error::refused(Code::Cancelled, message, "You changed what is shared while it ran."));
        }
        Ok(())
    }

    /// Checks as well.
    pub fn progress(&self, doing: &str, what: &Path, done: u64, total: Option<u64>) -> Result<()> {
        self.control.progress(|| Progress { message: format!("{doing} {}", words::name(what)), done, total });
        self.check()
    }

    /// How much longer a call's reading may go on.
    pub fn time_left(&self) -> Duration {
        READING_TIME.saturating_sub(self.control.elapsed())
    }

    pub fn deadline_in(&self, time: Duration) -> Deadline<'_> {
        Deadline { at: Some(Instant::now() + time), watch: self }
    }

    pub fn no_deadline(&self) -> Deadline<'_> {
        Deadline { at: None, watch: self }
    }

    pub fn reader<'a, R>(&'a self, doing: &'a str, what: &'a Path, reader: R) -> Watched<'a, R> {
        Watched { watch: self, doing, what, done: 0, reader }
    }
}

impl Deadline<'_> {
    pub fn has_passed(&self) -> bool {
        self.at.is_some_and(|at| Instant::now() >= at)
    }
}

/// A reader that reports progress, and fails when the work is stopped.
pub(crate) struct Watched<'a, R> {
    watch: &'a Watch,
    doing: &'a str,
    what: &'a Path,
    pub done: u64,
    reader: R,
}

impl<R> Watched<'_, R> {
    /// Counts on from what earlier readers of the same work have done.
    pub fn after(self, done: u64) -> Self {
        Self { done, ..self }
    }
}

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.read(buffer)?;
        self.done += length as u64;
        self.watch.progress(self.doing, self.what, self.done, None).map_err(io::Error::other)?;
        Ok(length)
    }
}

/// Fails while the person has paused Porchlight, or has disconnected this assistant.
pub(crate) fn check_open(settings: &Settings, actor: &str) -> Result<()> {
    if actor != PERSON && !settings.admission.admits(actor) {
        let message = "Access denied: the person has disconnected this assistant from Porchlight, so no file can be read or changed. Only they can let it in again, on Porchlight's Assistants page.";
        return Err(Error::refused(Code::Disconnected, message, "You disconnected it.")
            .mended_by(Remedy::OpenAssistants));
    }
    if settings.paused {
        let message = "Porchlight is paused, so no file can be read or changed. Ask the person to resume it from its tray icon, or with `porchlight resume`.";
        return Err(Error::refused(Code::Paused, message, "Porchlight was paused.").mended_by(Remedy::Resume));
    }
    Ok(())
}

fn hides_more(before: &Settings, now: &Settings) -> bool {
    before.lifted_rules.iter().any(|rule| !now.lifted_rules.contains(rule))
        || now.hidden_patterns.iter().any(|pattern| !before.hidden_patterns.contains(pattern))
}

/// A new folder shares less if it is a stricter one inside another.
fn shares_less(before: &Settings, now: &Settings) -> bool {
    let [before, now] = [before, now].map(|settings| settings.folders.as_deref().unwrap_or_default());
    let is_in = |folder: &SavedFolder, folders: &[SavedFolder]| {
        folders.iter().any(|other| (&other.path, other.access) == (&folder.path, folder.access))
    };
    let narrows = |new: &SavedFolder| {
        new.access != Access::ReadWrite && before.iter().any(|old| new.path.starts_with(&old.path))
    };
    before.iter().any(|old| !is_in(old, now)) || now.iter().any(|new| !is_in(new, before) && narrows(new))
}
