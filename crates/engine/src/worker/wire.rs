//! What a worker and its parent say to each other. Each message is a line of JSON, then plain bytes.

use std::io::{self, BufRead, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Error;

/// Raise it when a message or a task changes.
const PROTOCOL: u32 = 2;

/// Each side's first line. After an update, a running server may start a worker of another version.
pub(super) fn greeting() -> String {
    format!("porchlight worker {PROTOCOL} {} {}\n", env!("CARGO_PKG_VERSION"), porchlight_convert::VERSION)
}

#[derive(Serialize, Deserialize)]
pub(super) enum ToWorker {
    /// With the length of each input.
    Task { name: String, arguments: Value, inputs: Vec<u64> },
    /// The answer to a `Read`.
    Bytes,
}

#[derive(Serialize, Deserialize)]
pub(super) enum FromWorker {
    Read {
        input: usize,
        offset: u64,
        length: u64,
    },
    Progress {
        done: u64,
        total: u64,
    },
    /// Part of a result that is too large to hold.
    Piece(Value),
    Done(Value),
    Failed(Error),
}

pub(super) fn write(pipe: &mut impl Write, message: &impl Serialize, bytes: &[u8]) -> io::Result<()> {
    let mut line = serde_json::to_vec(&(message, bytes.len()))?;
    line.push(b'\n');
    pipe.write_all(&line)?;
    pipe.write_all(bytes)?;
    pipe.flush()
}

pub(super) fn read<T: DeserializeOwned>(pipe: &mut impl BufRead) -> io::Result<(T, Vec<u8>)> {
    let (message, length): (T, usize) = serde_json::from_str(&read_line(pipe)?)?;
    if length > super::MEMORY_BYTES {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let mut bytes = vec![0; length];
    pipe.read_exact(&mut bytes)?;
    Ok((message, bytes))
}

/// Empty at the end.
pub(super) fn read_line(pipe: &mut impl BufRead) -> io::Result<String> {
    let mut line = String::new();
    pipe.read_line(&mut line).map(|_| line)
}
