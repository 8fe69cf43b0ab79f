//! `porchlight mcp`: a whole MCP server, on stdio or HTTP.

mod handler;
pub mod http;
mod runner;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use porchlight_engine::Caller;
use porchlight_tools::Toolset;
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use rmcp::transport::async_rw::AsyncRwTransport;

pub use handler::{DOCTOR, Server};
pub use runner::{Report, Runner};

use crate::cli::Mcp;
use crate::environment::{self, variable};
use crate::{logging, setup};

/// How long calls that were cancelled by the exit get to put things back. Recovery covers any that need longer.
const WINDING_DOWN: Duration = Duration::from_secs(3);

pub fn run(arguments: &Mcp) -> Result<()> {
    if let Some(path) = &arguments.env_file {
        // The parser's own message would quote the line, which may hold a secret.
        dotenvy::from_path(path).map_err(|error| match error {
            dotenvy::Error::Io(error) => anyhow::anyhow!(
                "{} cannot be read: {error}. Check the path given to --env-file.",
                path.display()
            ),
            _ => anyhow::anyhow!(
                "{} has a line that is not NAME=value. Correct it, putting single quotes around any value with spaces or backslashes.",
                path.display()
            ),
        })?;
    }
    let is_http = match variable::<String>("TRANSPORT_MODE").map(|mode| mode.to_lowercase()).as_deref() {
        _ if arguments.http || arguments.client.is_some() => arguments.http,
        None | Some("stdio") => false,
        Some("http") => true,
        Some(other) => bail!("TRANSPORT_MODE is {other:?}. Set it to stdio or http."),
    };
    if !is_http && (arguments.port.is_some() || arguments.no_token) {
        bail!(
            "--port and --no-token are for HTTP, and this server would use stdio. Add --http, or leave them out."
        );
    }
    logging::start(arguments.tools.contains(&Toolset::Conduit));
    let engine = setup::engine()?;
    let (scope, options) =
        (environment::scope(arguments, engine.user_home())?, environment::options(engine.user_home()));
    if arguments.tools.contains(&Toolset::Mdify) {
        engine.prune_markdown_copies(options.mdify_cache_dir.as_deref());
    }
    let caller = Caller {
        actor: String::new(),
        scope,
        limits: environment::limits(),
        allowed_hosts: arguments.allow_host.clone(),
        is_checking_setup: false,
    };
    let server = Server::new(
        Arc::new(Runner::new(engine, None)),
        caller,
        options,
        arguments.tools.clone(),
        arguments.client.clone(),
    );
    tracing::info!(version = setup::VERSION, is_http, "started");
    until_stopped(async {
        if !is_http {
            return stdio(server).await;
        }
        let port = match (arguments.port, variable::<String>("PORT")) {
            (None, Some(port)) => {
                port.parse().with_context(|| format!("PORT is {port:?}. Set it to a number up to 65535."))?
            }
            (port, _) => port.unwrap_or(porchlight_api::Preferences::default().http_port),
        };
        // The keyring may block, and may run a runtime of its own.
        let token = if arguments.no_token {
            None
        } else {
            Some(tokio::task::spawn_blocking(|| http::token(false)).await??)
        };
        let listener = http::bind(port).await?;
        eprintln!("Listening on http://{}/mcp", listener.local_addr()?);
        http::serve(listener, server, token).await
    })
}

async fn stdio(server: Server) -> Result<()> {
    let (input, output) = rmcp::transport::io::stdio_pipes();
    let transport =
        AsyncRwTransport::new_server(input, output).with_max_line_length(server.most_request_bytes());
    match server.serve(transport).await {
        Ok(running) => Ok(running.waiting().await.map(drop)?),
        // A client may start a server only to probe it.
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => bail!("The MCP handshake failed: {error}"),
    }
}

/// Runs `work` until it ends or the process is told to stop, which is no failure.
pub fn until_stopped(work: impl Future<Output = Result<()>>) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(async {
        tokio::select! {
            outcome = work => outcome,
            Ok(()) = tokio::signal::ctrl_c() => Ok(()),
            Some(()) = terminated() => Ok(()),
        }
    });
    runtime.shutdown_timeout(WINDING_DOWN);
    outcome
}

#[cfg(unix)]
async fn terminated() -> Option<()> {
    tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate()).ok()?.recv().await
}

#[cfg(windows)]
async fn terminated() -> Option<()> {
    tokio::signal::windows::ctrl_close().ok()?.recv().await
}
