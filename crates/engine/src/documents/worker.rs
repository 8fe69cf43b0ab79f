//! The child process that parses documents and pictures, so that a crash, a hang or a runaway
//! allocation in a parser costs one call and nothing more.
//!
//! Each way there is one line of JSON and then raw bytes. The child ends when its stdin closes,
//! so it cannot outlive a parent that was killed.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use porchlight_convert::{self as convert, Picture, Request};
use porchlight_office as office;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Call, Code, Error, Result};

/// The most memory that the child may allocate. Its `main` enforces this.
pub const MEMORY_BYTES: usize = 2_000_000_000;
/// However late in a call it starts, a task gets this long.
const LEAST_TIME: Duration = Duration::from_secs(3);

#[derive(Serialize, Deserialize)]
pub(crate) enum Task {
    Convert(Request),
    RenderPage { page: u32, password: Option<String> },
    Summarize(Request, convert::SummaryRequest),
    FitPicture,
    CompressPicture { quality: u8 },
    CreateDocument { kind: office::NewKind, formulas: bool },
    EditDocument { edits: Vec<office::Edit>, tracked_by: Option<String> },
}

#[derive(Serialize, Deserialize)]
enum Failure {
    Convert(convert::Error),
    Office(office::Error),
}

/// What a task found out, and the bytes it made.
type Output = std::result::Result<(Value, Vec<u8>), Failure>;

/// The child's side.
pub fn serve() -> io::Result<()> {
    let mut input = BufReader::new(io::stdin());
    let (task, length): (Task, usize) = read_line(&mut input)?;
    let mut bytes = vec![0; length];
    input.read_exact(&mut bytes)?;
    std::thread::spawn(move || {
        let _ = io::copy(&mut input, &mut io::sink());
        std::process::exit(1);
    });
    // Parsers recurse, and a main thread on Windows has a stack of one megabyte.
    let working = std::thread::Builder::new().stack_size(32 << 20).spawn(move || perform(task, &bytes))?;
    let output = working.join().map_err(|_| io::Error::other("the task panicked"))?;
    let (header, payload) = match output {
        Ok((facts, payload)) => (Ok((facts, payload.len())), payload),
        Err(failure) => (Err(failure), Vec::new()),
    };
    write_message(&mut io::stdout().lock(), &header, &payload)
}

fn perform(task: Task, bytes: &[u8]) -> Output {
    fn with(facts: impl Serialize, payload: Vec<u8>) -> (Value, Vec<u8>) {
        (serde_json::to_value(facts).unwrap_or_default(), payload)
    }
    let picture = |made: std::result::Result<Picture, _>| {
        let mut picture = made.map_err(Failure::Convert)?;
        let bytes = std::mem::take(&mut picture.bytes);
        Ok(with(picture, bytes))
    };
    match task {
        Task::Convert(request) => convert::convert(bytes, &request)
            .map(|made| with(made.summary, made.markdown.into()))
            .map_err(Failure::Convert),
        Task::RenderPage { page, password } => {
            picture(convert::render_page(bytes, page, password.as_deref()))
        }
        Task::Summarize(request, wanted) => convert::summarize(bytes, &request, &wanted)
            .map(|totals| with(totals, Vec::new()))
            .map_err(Failure::Convert),
        Task::FitPicture => picture(convert::picture::for_assistant(bytes)),
        Task::CompressPicture { quality } => picture(convert::picture::compress(bytes, quality)),
        Task::CreateDocument { kind, formulas } => {
            office::create(kind, &String::from_utf8_lossy(bytes), formulas)
                .map(|made| with((), made))
                .map_err(Failure::Office)
        }
        Task::EditDocument { edits, tracked_by } => office::edit(bytes, &edits, tracked_by.as_deref())
            .map(|made| with(made.notes, made.bytes))
            .map_err(Failure::Office),
    }
}

impl Call {
    /// Runs `task` on `bytes` in a child process. `name` is for progress reports.
    pub(crate) fn work<T: DeserializeOwned>(
        &self,
        task: Task,
        bytes: &[u8],
        name: &str,
    ) -> Result<(T, Vec<u8>)> {
        let mut child = self.spawn_worker().map_err(|error| {
            Error::new(Code::ConversionFailed, format!("Porchlight could not start its converter: {error}. Restart the assistant, or install Porchlight again."))
        })?;
        let (mut input, output) = child
            .stdin
            .take()
            .zip(child.stdout.take())
            .ok_or_else(|| Error::internal("the converter has no pipes"))?;
        let (started, time) = (Instant::now(), self.time_left().max(LEAST_TIME));
        let (sender, receiver) = mpsc::channel();
        let answer = std::thread::scope(|scope| {
            scope.spawn(move || {
                sender.send(
                    write_message(&mut input, &(task, bytes.len()), bytes).and_then(|()| read_output(output)),
                )
            });
            let wait = || loop {
                match receiver.recv_timeout(Duration::from_millis(50)) {
                    Err(RecvTimeoutError::Timeout) if started.elapsed() > time => {
                        return Err(Error::new(
                            Code::TimedOut,
                            "It takes too long to convert. Ask for a few pages or one sheet at a time.",
                        ));
                    }
                    Err(RecvTimeoutError::Timeout) => self.progress(
                        "Converting",
                        name.as_ref(),
                        started.elapsed().as_millis() as u64,
                        None,
                    )?,
                    Ok(Ok(output)) => return Ok(output),
                    Ok(Err(_)) | Err(RecvTimeoutError::Disconnected) => {
                        let message = "It is damaged, or needs more than 2 GB of memory to open. Ask for a few pages or one sheet, or ask the person to save it again.";
                        return Err(Error::new(Code::ConversionFailed, message));
                    }
                }
            };
            let answer = wait();
            let _ = child.kill().and_then(|()| child.wait());
            answer
        })?;
        match answer {
            Ok((facts, payload)) => Ok((serde_json::from_value(facts).map_err(Error::internal)?, payload)),
            Err(Failure::Convert(error)) => Err(error.into()),
            Err(Failure::Office(error)) => Err(error.into()),
        }
    }

    fn spawn_worker(&self) -> io::Result<Child> {
        windowless(&self.engine.setup.worker)
            .arg("worker")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
    }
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

fn write_message(pipe: &mut impl Write, header: &impl Serialize, payload: &[u8]) -> io::Result<()> {
    let mut line = serde_json::to_vec(header)?;
    line.push(b'\n');
    pipe.write_all(&line).and_then(|()| pipe.write_all(payload)).and_then(|()| pipe.flush())
}

fn read_line<T: DeserializeOwned>(pipe: &mut impl BufRead) -> io::Result<T> {
    let mut line = String::new();
    pipe.read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}

fn read_output(pipe: impl Read) -> io::Result<Output> {
    let mut pipe = BufReader::new(pipe);
    match read_line::<std::result::Result<(Value, usize), Failure>>(&mut pipe)? {
        Ok((facts, length)) => {
            let mut payload = vec![0; length];
            pipe.read_exact(&mut payload).map(|()| Ok((facts, payload)))
        }
        Err(failure) => Ok(Err(failure)),
    }
}
