//! The worker's side.

use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::sync::mpsc::{self, Receiver};

use serde::Serialize;
use serde_json::{Value, json};

use super::wire::{self, FromWorker, ToWorker};
use super::{Task, tasks};
use crate::{Error, Result};

/// The most that is asked for at a time, and so the most that the parent holds.
const CHUNK_BYTES: u64 = 1 << 20;

type Inbox = Receiver<(ToWorker, Vec<u8>)>;

/// Does one task after another, until stdin closes.
pub fn serve() -> io::Result<()> {
    let mut input = BufReader::new(io::stdin());
    let greeting = wire::read_line(&mut input)?;
    if greeting != wire::greeting() {
        return turn_away(&greeting, input);
    }
    io::stdout().write_all(greeting.as_bytes())?;
    let (sender, inbox) = mpsc::channel();
    // On a thread of its own, so that the parent's end is noticed even while a parser hangs.
    std::thread::spawn(move || {
        while wire::read(&mut input).is_ok_and(|message| sender.send(message).is_ok()) {}
        std::process::exit(0);
    });
    // Parsers recurse, and a main thread on Windows has a stack of one megabyte.
    let working = std::thread::Builder::new().stack_size(32 << 20).spawn(move || work(&inbox))?;
    working.join().map_err(|_| io::Error::other("the task panicked"))?
}

/// A parent of another version knows what to make of our greeting. The first release has none, and is
/// answered in its own terms.
fn turn_away(first_line: &str, mut input: impl Read) -> io::Result<()> {
    let answer = if first_line.starts_with('[') {
        let message = "Porchlight has been updated since the assistant started it. Restart the assistant.";
        format!("{}\n", json!({ "Err": { "Convert": { "kind": "Damaged", "message": message } } }))
    } else {
        wire::greeting()
    };
    io::stdout().write_all(answer.as_bytes())?;
    io::copy(&mut input, &mut io::sink()).map(drop)
}

fn work(inbox: &Inbox) -> io::Result<()> {
    while let Ok((ToWorker::Task { name, arguments, inputs }, _)) = inbox.recv() {
        crate::fault::in_worker();
        match tasks::perform(&name, arguments, &Job { inbox, lengths: inputs }) {
            Ok((output, bytes)) => tell(&FromWorker::Done(output), &bytes),
            Err(error) => tell(&FromWorker::Failed(error), &[]),
        }?;
    }
    Ok(())
}

fn tell(message: &FromWorker, bytes: &[u8]) -> io::Result<()> {
    wire::write(&mut io::stdout().lock(), message, bytes)
}

/// A task's way to its inputs and to its parent.
pub(crate) struct Job<'a> {
    inbox: &'a Inbox,
    lengths: Vec<u64>,
}

impl Job<'_> {
    pub(super) fn perform<T: Task>(&self, arguments: Value) -> Result<(Value, Vec<u8>)> {
        let task: T = serde_json::from_value(arguments).map_err(Error::internal)?;
        let (output, bytes) = task.perform(self)?;
        Ok((serde_json::to_value(output).map_err(Error::internal)?, bytes))
    }

    pub fn input_count(&self) -> usize {
        self.lengths.len()
    }

    /// All of one input.
    pub fn bytes(&self, input: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(self.lengths[input] as usize);
        while (bytes.len() as u64) < self.lengths[input] {
            let chunk = self.fetch(input, bytes.len() as u64, CHUNK_BYTES).map_err(Error::internal)?;
            if chunk.is_empty() {
                break;
            }
            bytes.extend(chunk);
        }
        Ok(bytes)
    }

    /// One input, for a parser that needs only some of it at a time.
    pub fn reader(&self, input: usize) -> BufReader<impl Read + Seek> {
        BufReader::with_capacity(64 << 10, Input { job: self, input, offset: 0 })
    }

    pub fn progress(&self, done: u64, total: u64) {
        // If the parent has gone, this process is about to.
        let _ = tell(&FromWorker::Progress { done, total }, &[]);
    }

    pub fn send_piece(&self, piece: &impl Serialize, bytes: &[u8]) -> Result<()> {
        let piece = serde_json::to_value(piece).map_err(Error::internal)?;
        tell(&FromWorker::Piece(piece), bytes).map_err(Error::internal)
    }

    fn fetch(&self, input: usize, offset: u64, length: u64) -> io::Result<Vec<u8>> {
        let length = length.min(CHUNK_BYTES).min(self.lengths[input].saturating_sub(offset));
        tell(&FromWorker::Read { input, offset, length }, &[])?;
        self.inbox.recv().map(|(_, bytes)| bytes).map_err(io::Error::other)
    }
}

struct Input<'a> {
    job: &'a Job<'a>,
    input: usize,
    offset: u64,
}

impl Read for Input<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.job.fetch(self.input, self.offset, buffer.len() as u64)?.as_slice().read(buffer)?;
        self.offset += length as u64;
        Ok(length)
    }
}

impl Seek for Input<'_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let offset = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(by) => self.offset.checked_add_signed(by),
            SeekFrom::End(by) => self.job.lengths[self.input].checked_add_signed(by),
        };
        self.offset = offset.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.offset)
    }
}
