//! Downloads an online-only file that a call names. Walks and the index never come here.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use porchlight_sandbox::{Error as Refusal, Place};

use crate::watch::Deadline;
use crate::{Code, Error, Result, words};

const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

/// Returns at once for anything else, or if nothing is there.
pub(crate) fn download(place: &Place, deadline: Deadline) -> Result<()> {
    let is_online_only = || place.stat().ok().filter(|stat| stat.online_only);
    let Some(stat) = is_online_only() else { return Ok(()) };
    let (received, (sender, outcome)) = (Arc::new(AtomicU64::new(0)), mpsc::channel());
    let (file, counter) = (place.clone(), received.clone());
    // The system's read cannot be interrupted, and should go on after the call for the next to profit.
    std::thread::Builder::new()
        .spawn(move || drop(sender.send(file.download(&counter))))
        .map_err(Error::internal)?;
    loop {
        let (done, total) = (received.load(Ordering::Relaxed), Some(stat.len).filter(|&len| len > 0));
        deadline.watch.progress("Downloading", place.path(), done, total)?;
        match outcome.recv_timeout(BETWEEN_LOOKS) {
            Ok(Ok(())) if is_online_only().is_none() => return Ok(()),
            Err(mpsc::RecvTimeoutError::Timeout) if deadline.has_passed() => return Err(still_coming(place)),
            Err(mpsc::RecvTimeoutError::Timeout) => {}
            _ => return Err(failed(place)),
        }
    }
}

fn still_coming(place: &Place) -> Error {
    let cause = format!("{} is stored online and is not downloaded yet.", words::name(place.path()));
    Error::plain(Code::NotDownloaded, cause, "The download goes on, so try again in a minute.")
}

fn failed(place: &Place) -> Error {
    let error = Error::from(Refusal::OnlineOnly(place.path().to_owned()));
    Error { message: format!("The download failed; the computer may be offline. {}", error.message), ..error }
}
