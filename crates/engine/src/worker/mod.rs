//! The child processes that parse people's files, so that a crash, a hang or a runaway allocation in
//! a parser costs one task and nothing more.
//!
//! Start at [`Task`], and at `tasks.rs` for examples. A worker opens no file but fonts: it asks its parent for
//! the bytes of its inputs as it needs them. It ends when its stdin closes, so it cannot outlive a
//! parent that was killed.

mod child;
pub(crate) mod filling;
mod pool;
mod process;
pub(crate) mod producing;
pub(crate) mod querying;
pub(crate) mod recognising;
pub(crate) mod tasks;
pub(crate) mod unpacking;
mod wire;

use std::process::Command;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use child::Job;
pub use child::serve;
pub(crate) use pool::{Event, Pool, Run};

use crate::Result;

/// The most memory that a worker may allocate. Its `main` enforces this.
pub const MEMORY_BYTES: usize = 2_000_000_000;
/// What a worker exits with when it would go over.
pub const OUT_OF_MEMORY: i32 = 77;

/// Something that a worker can do. The struct holds its arguments.
pub(crate) trait Task: Serialize + DeserializeOwned {
    /// Tells tasks apart on the wire.
    const NAME: &str;
    /// Starts its progress reports.
    const DOING: &str = "Converting";
    /// What it finds out.
    type Output: Serialize + DeserializeOwned;

    /// Runs in the worker. Bulky results go beside the output, as plain bytes.
    fn perform(self, job: &Job) -> Result<(Self::Output, Vec<u8>)>;
}

/// A command that flashes no console window on Windows.
pub fn windowless(program: &std::path::Path) -> Command {
    #[cfg_attr(not(windows), expect(unused_mut, reason = "only Windows needs a flag"))]
    let mut command = Command::new(program);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    command
}

#[cfg(windows)]
pub const CREATE_NO_WINDOW: u32 = 0x0800_0000;
