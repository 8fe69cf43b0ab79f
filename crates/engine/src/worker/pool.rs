//! Hands tasks to a few workers, and keeps them warm between tasks.

use std::marker::PhantomData;
use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, PoisonError, Weak};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Task;
use super::process::Process;
use super::wire::{FromWorker, ToWorker};
use crate::source::Opened;
use crate::watch::Deadline;
use crate::{Code, Error, Result, fault, locked};

/// However late in a call it gets its worker, a task has this long.
const LEAST_TIME: Duration = Duration::from_secs(3);
/// How long a worker waits for another task. After that nothing of it is left in memory.
const WARM_FOR: Duration = Duration::from_secs(10);
/// A worker that has handled more than this keeps much of the memory it took, so it is not used again.
const MOST_BYTES_WHEN_KEPT: u64 = 16 << 20;
const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

pub(crate) struct Pool {
    program: PathBuf,
    state: Arc<Mutex<State>>,
    one_is_free: Condvar,
}

#[derive(Default)]
struct State {
    /// Each with when it finished, oldest first.
    idle: Vec<(Process, Instant)>,
    busy: usize,
    is_being_swept: bool,
}

/// One more than the cores, so that as many slow tasks as there are cores do not hold up a quick one.
fn most_workers() -> usize {
    (std::thread::available_parallelism().map_or(1, usize::from) + 1).min(8)
}

impl Pool {
    /// Starts nothing yet.
    pub fn new(program: PathBuf) -> Self {
        Self { program, state: Arc::default(), one_is_free: Condvar::new() }
    }

    /// Waits for a worker, and then for its result. An error names no file.
    pub fn run<T: Task>(
        &self,
        task: &T,
        inputs: Vec<&mut Opened>,
        deadline: Deadline,
    ) -> Result<(T::Output, Vec<u8>)> {
        match self.start(task, inputs, deadline)?.next::<()>()? {
            (Event::Done(output), bytes) => Ok((output, bytes)),
            (Event::Piece(()), _) => Err(Error::internal("a task sent a piece that nobody wanted")),
        }
    }

    /// For a task that sends its result in pieces.
    pub fn start<'a, T: Task>(
        &'a self,
        task: &T,
        inputs: Vec<&'a mut Opened>,
        mut deadline: Deadline<'a>,
    ) -> Result<Run<'a, T>> {
        let arguments = serde_json::to_value(task).map_err(Error::internal)?;
        deadline.at = deadline.at.map(|at| at.max(Instant::now() + LEAST_TIME));
        let seat = self.take_seat(deadline)?;
        let warm = std::iter::from_fn(|| locked(&self.state).idle.pop())
            .find_map(|(mut process, _)| process.is_alive().then_some(process));
        let process = warm.map_or_else(|| Process::start(&self.program), Ok)?;
        let lengths = inputs.iter().map(|input| input.len).collect();
        process.send(ToWorker::Task { name: T::NAME.to_owned(), arguments, inputs: lengths }, Vec::new());
        let started = Instant::now();
        deadline.at = deadline
            .at
            .map(|at| fault::time_for_a_task().map_or(at.max(started + LEAST_TIME), |time| started + time));
        Ok(Run {
            process: Some(process),
            seat,
            inputs,
            deadline,
            started,
            counted: None,
            bytes_handled: 0,
            task: PhantomData,
        })
    }

    fn take_seat(&self, deadline: Deadline) -> Result<Seat<'_>> {
        let most = most_workers();
        loop {
            let waited = self
                .one_is_free
                .wait_timeout_while(locked(&self.state), BETWEEN_LOOKS, |state| state.busy >= most);
            let (mut state, _) = waited.unwrap_or_else(PoisonError::into_inner);
            if state.busy < most {
                state.busy += 1;
                return Ok(Seat(self));
            }
            drop(state);
            deadline.watch.check()?;
            if deadline.has_passed() {
                return Err(Error::plain(
                    Code::TimedOut,
                    "Porchlight is still busy with other documents.",
                    "Try again in a moment.",
                ));
            }
        }
    }

    fn keep_warm(&self, process: Process) {
        let mut state = locked(&self.state);
        state.idle.push((process, Instant::now()));
        if !std::mem::replace(&mut state.is_being_swept, true) {
            let state = Arc::downgrade(&self.state);
            std::thread::spawn(move || sweep(&state));
        }
    }
}

/// Ends each worker that has waited long enough, and returns when none is waiting.
fn sweep(state: &Weak<Mutex<State>>) {
    let next_due = || {
        let state = state.upgrade()?;
        let mut state = locked(&state);
        state.idle.retain(|(_, since)| since.elapsed() < WARM_FOR);
        state.is_being_swept = !state.idle.is_empty();
        state.idle.first().map(|(_, since)| WARM_FOR.saturating_sub(since.elapsed()))
    };
    while let Some(wait) = next_due() {
        std::thread::sleep(wait);
    }
}

/// The right to one worker.
struct Seat<'a>(&'a Pool);

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        locked(&self.0.state).busy -= 1;
        self.0.one_is_free.notify_one();
    }
}

pub(crate) enum Event<Piece, Output> {
    Piece(Piece),
    Done(Output),
}

/// A task under way. Dropping it ends the worker.
pub(crate) struct Run<'a, T> {
    /// `None` once the task has ended.
    process: Option<Process>,
    seat: Seat<'a>,
    inputs: Vec<&'a mut Opened>,
    deadline: Deadline<'a>,
    started: Instant,
    /// How far it says it has got, and of how much.
    counted: Option<(u64, u64)>,
    bytes_handled: u64,
    task: PhantomData<T>,
}

impl<T: Task> Run<'_, T> {
    /// Serves the worker its inputs until it has something to show.
    #[expect(clippy::type_complexity, reason = "an alias would say less")]
    pub fn next<Piece: DeserializeOwned>(&mut self) -> Result<(Event<Piece, T::Output>, Vec<u8>)> {
        loop {
            self.look_up()?;
            let process = self.process.as_mut().ok_or_else(|| Error::internal("the task has ended"))?;
            let Some((message, bytes)) = process.receive(BETWEEN_LOOKS)? else { continue };
            self.bytes_handled += bytes.len() as u64;
            match message {
                FromWorker::Read { input, offset, length } => {
                    let input = self
                        .inputs
                        .get_mut(input)
                        .ok_or_else(|| Error::internal("there is no such input"))?;
                    let length = length.min(input.len.saturating_sub(offset));
                    self.bytes_handled += length;
                    process.send(
                        ToWorker::Bytes,
                        input.data.slice(offset, length).map_err(|error| input.error(error))?,
                    );
                }
                FromWorker::Progress { done, total } => self.counted = Some((done, total)),
                FromWorker::Piece(piece) => return Ok((Event::Piece(typed(piece)?), bytes)),
                FromWorker::Done(output) => {
                    self.release();
                    return Ok((Event::Done(typed(output)?), bytes));
                }
                FromWorker::Failed(error) => {
                    self.release();
                    return Err(error);
                }
            }
        }
    }

    fn look_up(&self) -> Result<()> {
        if self.deadline.has_passed() {
            return Err(Error::caused(
                Code::TimedOut,
                "It takes too long to convert.",
                "Ask for a few pages or one sheet at a time.",
                "Drop it on the Readable copies page, where there is more time, or split it up.",
            ));
        }
        let name = self.inputs.first().map_or("", |input| &input.name);
        let (done, total) = self.counted.unzip();
        let done = done.unwrap_or(self.started.elapsed().as_millis() as u64);
        self.deadline.watch.progress(T::DOING, name.as_ref(), done, total)
    }

    fn release(&mut self) {
        if let Some(process) = self.process.take().filter(|_| self.bytes_handled <= MOST_BYTES_WHEN_KEPT) {
            self.seat.0.keep_warm(process);
        }
    }
}

fn typed<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_json::from_value(value).map_err(Error::internal)
}
