//! The private socket on which `porchlight mcp` hands tool calls to the sidecar.
//!
//! A connection carries one call at a time, as lines of JSON: a [`Handover`] one way, [`Answer`]s the other.
//! Closing it cancels the call. Nothing but tool calls can be said on it.

use std::io;
use std::sync::{Arc, Mutex};

use interprocess::local_socket::tokio::{Listener, Stream};
use interprocess::local_socket::traits::tokio::{Listener as _, Stream as _};
use interprocess::local_socket::{GenericFilePath, ListenerOptions, ToFsName};
use porchlight_engine::{Code, Error, Progress, locked};
use porchlight_store::Home;
use porchlight_tools::{Reply, Request};
use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::mpsc;

use crate::server::{Report, Runner};

/// Raise it when an older process would misunderstand a message. That process then does the work itself.
const PROTOCOL: u32 = 1;
/// Just longer than a working sidecar takes.
const TIME_FOR_THE_SIDECAR: std::time::Duration = std::time::Duration::from_millis(44_500);
const ADDRESS_FILE: &str = "sidecar-address";
/// Held by the sidecar that listens.
pub const SIDECAR_LOCK: &str = "sidecar";

#[derive(Serialize, Deserialize)]
struct Handover<R> {
    protocol: u32,
    request: R,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Answer {
    /// Sent before any work is done. Without it, the caller may safely do the work itself.
    Accepted,
    Declined,
    Progress(Progress),
    Reply(Reply),
}

type Connection = BufReader<Stream>;

/// The caller's end.
#[derive(Default)]
pub struct Link {
    /// From the last call, since connecting takes as long as a small read does.
    idle: Mutex<Option<Connection>>,
}

impl Link {
    /// `None` if no sidecar took the call on.
    pub async fn hand_over(&self, home: &Home, request: &Request, report: &Report) -> Option<Reply> {
        tokio::time::timeout(TIME_FOR_THE_SIDECAR, self.exchange(home, request, report))
            .await
            .unwrap_or_else(|_| Some(cut_off(request, "did not answer")))
    }

    async fn exchange(&self, home: &Home, request: &Request, report: &Report) -> Option<Reply> {
        let idle = locked(&self.idle).take();
        let mut connection = match offer(idle, request).await {
            Some(connection) => connection,
            // The sidecar at its other end may have given way to another.
            None => offer(connect(home).await, request).await?,
        };
        loop {
            match receive(&mut connection).await {
                Some(Answer::Progress(progress)) => report(progress),
                Some(Answer::Reply(reply)) => {
                    *locked(&self.idle) = Some(connection);
                    return Some(reply);
                }
                _ => return Some(cut_off(request, "stopped")),
            }
        }
    }
}

fn cut_off(request: &Request, what_happened: &str) -> Reply {
    let message = format!(
        "The Porchlight app {what_happened} during this call, so it may or may not have finished. It was not repeated. Check `history` before you try a change again."
    );
    porchlight_tools::failure(&request.tool, &Error::new(Code::Failed, message))
}

async fn connect(home: &Home) -> Option<Connection> {
    let address = String::from_utf8(home.read(ADDRESS_FILE).ok()??).ok()?;
    // The name of a pipe whose owner has gone is free for anybody to take.
    if cfg!(windows) && !is_sidecar_running(home) {
        return None;
    }
    Stream::connect(address.to_fs_name::<GenericFilePath>().ok()?).await.ok().map(BufReader::new)
}

/// Gives the connection back if the call was accepted on it.
async fn offer(connection: Option<Connection>, request: &Request) -> Option<Connection> {
    let mut connection = connection?;
    send(&mut connection, &Handover { protocol: PROTOCOL, request }).await.ok()?;
    matches!(receive(&mut connection).await?, Answer::Accepted).then_some(connection)
}

async fn receive(connection: &mut Connection) -> Option<Answer> {
    serde_json::from_str(&connection.lines().next_line().await.ok()??).ok()
}

pub fn is_sidecar_running(home: &Home) -> bool {
    home.try_lock(SIDECAR_LOCK).is_ok_and(|lock| lock.is_none())
}

/// Answers calls for as long as it is polled. The caller must hold [`SIDECAR_LOCK`].
pub async fn listen(home: Home, runner: Arc<Runner>) -> anyhow::Result<()> {
    let (listener, address, _folder) = bind(&home)?;
    home.write(ADDRESS_FILE, address.as_bytes())?;
    loop {
        match listener.accept().await {
            Ok(stream) => drop(tokio::spawn(answer(stream, runner.clone()))),
            Err(error) => {
                // Such as too many open files, which passes.
                tracing::warn!(%error, "a call could not be accepted");
                tokio::time::sleep(std::time::Duration::from_millis(50)).await;
            }
        }
    }
}

/// In a folder that only this user can enter.
#[cfg(unix)]
fn bind(home: &Home) -> anyhow::Result<(Listener, String, Option<tempfile::TempDir>)> {
    use std::os::unix::fs::PermissionsExt;
    /// What macOS allows for a socket's path.
    const LONGEST_PATH: usize = 103;
    let usual = home.folder("run")?.join("socket");
    let private_folder = || {
        tempfile::Builder::new().prefix("porchlight-").permissions(PermissionsExt::from_mode(0o700)).tempdir()
    };
    let folder = (usual.as_os_str().len() > LONGEST_PATH).then(private_folder).transpose()?;
    let address =
        folder.as_ref().map_or(usual, |folder| folder.path().join("socket")).to_string_lossy().into_owned();
    let listener = ListenerOptions::new()
        .name(address.as_str().to_fs_name::<GenericFilePath>()?)
        .try_overwrite(true)
        .create_tokio()?;
    Ok((listener, address, folder))
}

/// Under a name that cannot be guessed beforehand, and open to its owner alone.
#[cfg(windows)]
fn bind(_: &Home) -> anyhow::Result<(Listener, String, ())> {
    use interprocess::os::windows::local_socket::ListenerOptionsExt;
    use interprocess::os::windows::security_descriptor::SecurityDescriptor;
    let address = format!(r"\\.\pipe\porchlight-{}", porchlight_engine::random_hex::<16>()?);
    let owner_only = SecurityDescriptor::deserialize(widestring::u16cstr!("D:P(A;;GA;;;OW)"))?;
    let listener = ListenerOptions::new()
        .name(address.as_str().to_fs_name::<GenericFilePath>()?)
        .security_descriptor(owner_only)
        .create_tokio()?;
    Ok((listener, address, ()))
}

async fn answer(stream: Stream, runner: Arc<Runner>) -> io::Result<()> {
    let (mut lines, mut output) = (BufReader::new(&stream).lines(), &stream);
    while let Some(line) = lines.next_line().await? {
        let handover = serde_json::from_str::<Handover<Request>>(&line);
        let Some(Handover { request, .. }) = handover.ok().filter(|handover| handover.protocol == PROTOCOL)
        else {
            return send(&mut output, &Answer::Declined).await;
        };
        send(&mut output, &Answer::Accepted).await?;
        let (sender, mut reports) = mpsc::unbounded_channel();
        let mut running =
            std::pin::pin!(runner.run(request, Arc::new(move |progress| drop(sender.send(progress)))));
        let reply = loop {
            tokio::select! {
                reply = &mut running => break reply,
                Some(progress) = reports.recv() => send(&mut output, &Answer::Progress(progress)).await?,
                _ = lines.next_line() => return Ok(()),
            }
        };
        send(&mut output, &Answer::Reply(reply)).await?;
    }
    Ok(())
}

async fn send(stream: &mut (impl AsyncWrite + Unpin), message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    stream.write_all(&line).await
}
