//! One worker, as its parent sees it. Threads do the reading and writing, so that a worker that has
//! stopped can always be given up.

use std::io::{self, BufReader, Write};
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use super::wire::{self, FromWorker, ToWorker};
use super::{MEMORY_BYTES, OUT_OF_MEMORY, windowless};
use crate::{Code, Error, Result, words};

pub(super) struct Process {
    child: Child,
    outbox: Sender<(ToWorker, Vec<u8>)>,
    inbox: Receiver<Heard>,
}

enum Heard {
    Message(FromWorker, Vec<u8>),
    OtherVersion,
}

impl Process {
    pub fn start(program: &Path) -> Result<Self> {
        Self::spawn(program).map_err(|error| {
            let cause = format!("Porchlight could not start its converter: {error}.");
            Error::plain(Code::ReaderCrashed, cause, "Restart the assistant, or install Porchlight again.")
        })
    }

    fn spawn(program: &Path) -> io::Result<Self> {
        let mut child = windowless(program)
            .arg("worker")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let (mut input, output) =
            child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let (outbox, to_write) = mpsc::channel::<(ToWorker, Vec<u8>)>();
        // Bounded, so that a worker cannot produce faster than its parent takes.
        let (heard, inbox) = mpsc::sync_channel(2);
        let process = Self { child, outbox, inbox };
        std::thread::Builder::new().spawn(move || {
            input.write_all(wire::greeting().as_bytes())?;
            to_write.iter().try_for_each(|(message, bytes)| wire::write(&mut input, &message, &bytes))
        })?;
        std::thread::Builder::new().spawn(move || {
            let mut output = BufReader::new(output);
            match wire::read_line(&mut output) {
                Ok(greeting) if greeting == wire::greeting() => {}
                Ok(greeting) if !greeting.is_empty() => return drop(heard.send(Heard::OtherVersion)),
                _ => return,
            }
            while wire::read(&mut output)
                .is_ok_and(|(message, bytes)| heard.send(Heard::Message(message, bytes)).is_ok())
            {
            }
        })?;
        Ok(process)
    }

    pub fn is_alive(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    /// A worker that has died shows it in `receive`.
    pub fn send(&self, message: ToWorker, bytes: Vec<u8>) {
        let _ = self.outbox.send((message, bytes));
    }

    /// `None` if it has said nothing in this `time`.
    pub fn receive(&mut self, time: Duration) -> Result<Option<(FromWorker, Vec<u8>)>> {
        match self.inbox.recv_timeout(time) {
            Ok(Heard::Message(message, bytes)) => Ok(Some((message, bytes))),
            Ok(Heard::OtherVersion) => Err(Error::caused(
                Code::ReaderCrashed,
                "Porchlight has been updated since it was started.",
                "Ask the person to restart the assistant.",
                "Quit the assistant and Porchlight, then open them again.",
            )),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(self.cause_of_death()),
        }
    }

    fn cause_of_death(&mut self) -> Error {
        // Its output closes a moment before its exit code can be had. One that lives on is talking nonsense.
        for _ in 0..100 {
            if !self.is_alive() {
                break;
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        if matches!(self.child.try_wait(), Ok(Some(status)) if status.code() == Some(OUT_OF_MEMORY)) {
            Error::caused(
                Code::OutOfMemory,
                format!("It needs more than {} of memory to open.", words::size(MEMORY_BYTES as u64)),
                "Ask for a few pages or one sheet at a time.",
                "Save the part you need as a smaller file.",
            )
        } else {
            Error::caused(
                Code::ReaderCrashed,
                "Porchlight's converter crashed on it, so it may be damaged.",
                "Ask the person to open it and save it again.",
                "Open it in the program that made it, and save it again.",
            )
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
