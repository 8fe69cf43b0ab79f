//! MCP over HTTP, for programs on this computer alone.

use std::net::Ipv4Addr;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use porchlight_engine::{Error, random_hex, secrets};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::json;
use tokio::net::TcpListener;

use super::Server;

const TOKEN_NAME: &str = "http-token";

/// `PORCHLIGHT_TOKEN`, or else the keyring's, which is made on first use.
pub fn token(renew: bool) -> Result<String, Error> {
    if let Some(token) = crate::environment::variable("PORCHLIGHT_TOKEN") {
        return if renew {
            Err(Error::invalid("The token comes from PORCHLIGHT_TOKEN. Change it there."))
        } else {
            Ok(token)
        };
    }
    let kept = || match secrets::get(TOKEN_NAME)?.filter(|_| !renew) {
        Some(token) => Ok(token),
        None => random_hex::<32>().and_then(|token| secrets::set(TOKEN_NAME, &token).map(|()| token)),
    };
    kept().map_err(|error: Error| Error {
        message: format!("{} Set PORCHLIGHT_TOKEN to a long secret of your own instead.", error.message),
        ..error
    })
}

pub async fn bind(port: u16) -> Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .await
        .map_err(|error| anyhow!("Port {port} cannot be used: {error}. Choose another port."))
}

pub async fn serve(listener: TcpListener, server: Server, token: Option<String>) -> Result<()> {
    let (most_bytes, for_mcp) = (server.most_request_bytes(), server.clone());
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_max_request_body_bytes(most_bytes);
    let mcp = StreamableHttpService::new(
        move || Ok(for_mcp.clone()),
        Arc::new(NeverSessionManager::default()),
        config,
    );
    let routes = Router::new()
        .route_service("/mcp", mcp)
        .route("/copy_paste", post(copy_paste).layer(DefaultBodyLimit::max(most_bytes)).with_state(server))
        .layer(middleware::from_fn_with_state(
            token.map(|token| blake3::hash(token.as_bytes())),
            require_token,
        ))
        // It tells nothing that an open port does not.
        .route("/", get("MCP server is running"))
        .layer(middleware::from_fn_with_state(listener.local_addr()?.port(), require_local));
    Ok(axum::serve(listener, routes).await?)
}

async fn require_local(State(port): State<u16>, request: Request, next: Next) -> Response {
    if is_local(request.headers(), port) {
        return next.run(request).await;
    }
    refusal(
        StatusCode::FORBIDDEN,
        "Porchlight answers only programs on this computer that call it as 127.0.0.1 or localhost, and no web page.",
    )
}

/// A page served by another program on this computer is as foreign as any other.
fn is_local(headers: &HeaderMap, port: u16) -> bool {
    let is_ours = |authority: &str| {
        let host =
            authority.strip_suffix(&format!(":{port}")).unwrap_or(if port == 80 { authority } else { "" });
        ["127.0.0.1", "localhost", "[::1]"].iter().any(|ours| host.eq_ignore_ascii_case(ours))
    };
    let all = |name, prefix| {
        headers
            .get_all(name)
            .iter()
            .all(|value| value.to_str().ok().and_then(|text| text.strip_prefix(prefix)).is_some_and(is_ours))
    };
    headers.contains_key(header::HOST) && all(header::HOST, "") && all(header::ORIGIN, "http://")
}

/// Hashes are compared in constant time.
async fn require_token(
    State(expected): State<Option<blake3::Hash>>,
    request: Request,
    next: Next,
) -> Response {
    let sent =
        request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let sent = sent
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
        .map(|(_, token)| blake3::hash(token.trim().as_bytes()));
    if expected.is_none() || sent == expected {
        return next.run(request).await;
    }
    let message =
        "The bearer token is missing or wrong. Find it in Porchlight's Settings, or with `porchlight token`.";
    ([(header::WWW_AUTHENTICATE, "Bearer")], refusal(StatusCode::UNAUTHORIZED, message)).into_response()
}

async fn copy_paste(State(server): State<Server>, body: Bytes) -> Response {
    let arguments = match serde_json::from_slice(&body) {
        Ok(arguments) => arguments,
        Err(error) => {
            return refusal(
                StatusCode::BAD_REQUEST,
                &format!("The body is not a JSON object ({error}). Send the arguments of copy_paste."),
            );
        }
    };
    let reply = server.call("copy_paste".to_owned(), arguments, None, Arc::new(drop)).await;
    (if reply.is_error { StatusCode::BAD_REQUEST } else { StatusCode::OK }, Json(reply)).into_response()
}

fn refusal(status: StatusCode, message: &str) -> Response {
    (status, Json(json!({ "error": message }))).into_response()
}
