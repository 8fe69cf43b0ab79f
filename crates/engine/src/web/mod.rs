//! Fetches web pages. Redirects are followed here, so that every hop is checked.

mod address;
mod question;

use std::io::Read;
use std::net::ToSocketAddrs;
use std::time::{Duration, Instant};

use porchlight_api::{Act, Effect, Remedy};
use reqwest::blocking::{Client, ClientBuilder};
use reqwest::{Method, StatusCode, header};
use url::Url;

pub use address::AllowedHost;

use crate::source::Opened;
pub use crate::source::{RangeStatus, Response};
use crate::{Call, Code, Error, Result, words};

const MOST_REDIRECTS: usize = 5;

#[derive(Clone, Copy)]
pub(crate) struct Range {
    pub offset: u64,
    pub length: Option<u64>,
    /// It counts the server's own bytes and not those of a conversion, so the server can cut it.
    pub is_raw: bool,
    pub is_text: bool,
}

/// Whether `source` has a scheme other than `file`. One letter is a Windows drive.
pub fn is_url(source: &str) -> bool {
    let is_scheme = |scheme: &str| {
        scheme.len() > 1
            && scheme.chars().all(|c| c.is_ascii_alphanumeric())
            && !scheme.eq_ignore_ascii_case("file")
    };
    source.trim_start().split_once("://").is_some_and(|(scheme, _)| is_scheme(scheme))
}

pub(crate) fn fetching(source: &str) -> Effect {
    let host = Url::parse(source).ok().and_then(|url| Some(url.host_str()?.to_owned()));
    let subject = host.map_or_else(|| "a web page".to_owned(), |host| format!("a page on {host}"));
    Effect { subject: Some(subject), ..Effect::new(Act::Fetch, source) }
}

impl Call {
    pub(crate) fn download(&self, source: &str, range: Option<Range>) -> Result<Opened> {
        let deadline = self.web_deadline();
        let (mut response, body) =
            self.request(Method::GET, source, range.filter(|range| range.is_raw), deadline)?;
        let body = if response.status == StatusCode::RANGE_NOT_SATISFIABLE {
            Vec::new()
        } else {
            self.body(&response.url, body, deadline)?
        };
        // Text that the server cut inside a character, or that is not UTF-8, can only be decoded from its start.
        if let Some(range) = range.filter(|range| range.is_raw && range.is_text)
            && response.status == StatusCode::PARTIAL_CONTENT
            && std::str::from_utf8(&body).is_err()
        {
            return self.download(source, Some(Range { is_raw: false, ..range }));
        }
        response.range = range.map(|range| match StatusCode::from_u16(response.status) {
            Ok(StatusCode::PARTIAL_CONTENT) => RangeStatus::Native,
            _ if range.is_raw && range.offset >= body.len() as u64 => RangeStatus::PastTheEnd,
            _ => RangeStatus::Simulated,
        });
        Opened::download(response, body)
    }

    pub(crate) fn headers_of(&self, source: &str) -> Result<Response> {
        Ok(self.request(Method::HEAD, source, None, self.web_deadline())?.0)
    }

    fn web_deadline(&self) -> Instant {
        Instant::now() + Duration::from_millis(self.limits().http_timeout_ms).min(self.watch().time_left())
    }

    fn request(
        &self,
        method: Method,
        source: &str,
        range: Option<Range>,
        deadline: Instant,
    ) -> Result<(Response, reqwest::blocking::Response)> {
        let allowed = self.allowed_hosts()?;
        let invalid = |text: &str, error| {
            Error::new(
                Code::InvalidUrl,
                format!("{text:?} is not a valid web address ({error}). Check its spelling."),
            )
        };
        let mut url = Url::parse(source).map_err(|error| invalid(source, error))?;
        for hop in 0..=MOST_REDIRECTS {
            self.check()?;
            let checked =
                address::check(&url, &allowed, |name, port| Ok((name, port).to_socket_addrs()?.collect()))?;
            let client = client().resolve_to_addrs(url.host_str().unwrap_or_default(), &checked.addresses);
            let client = if checked.is_private { client.no_proxy() } else { client }
                .build()
                .map_err(|error| failed(&url, &error))?;
            let mut request = client
                .request(method.clone(), url.clone())
                .timeout(deadline.saturating_duration_since(Instant::now()));
            if let Some(Range { offset, length, .. }) = range {
                let last = length.map(|length| offset.saturating_add(length.max(1) - 1).to_string());
                request =
                    request.header(header::RANGE, format!("bytes={offset}-{}", last.unwrap_or_default()));
            }
            let reply = request.send().map_err(|error| {
                if checked.addresses.is_empty() && error.is_connect() {
                    address::not_found(&url)
                } else {
                    failed(&url, &error)
                }
            })?;
            let status = reply.status();
            if let Some(location) = reply.headers().get(header::LOCATION).filter(|_| status.is_redirection())
            {
                let location = String::from_utf8_lossy(location.as_bytes());
                url = url.join(&location).map_err(|error| invalid(&location, error))?;
                continue;
            }
            if !(status.is_success() || (range.is_some() && status == StatusCode::RANGE_NOT_SATISFIABLE)) {
                return Err(bad_status(&url, status));
            }
            let headers = reply.headers().iter().map(|(name, value)| {
                (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into_owned())
            });
            return Ok((
                Response {
                    url,
                    redirected: hop > 0,
                    status: status.as_u16(),
                    headers: headers.collect(),
                    range: None,
                },
                reply,
            ));
        }
        Err(Error::new(
            Code::HttpFailed,
            format!("{source} redirects more than {MOST_REDIRECTS} times. Use the address it ends up at."),
        ))
    }

    /// Also refuses where web access is off.
    pub(crate) fn allowed_hosts(&self) -> Result<Vec<AllowedHost>> {
        let preferences = &self.context.settings.preferences;
        if self.uses_saved_folders() && !preferences.web_access {
            let message = "Access denied: web access is off, because an address can carry a file's contents away. The person can turn it on in Porchlight's Settings.";
            return Err(Error::refused(
                Code::WebRefused,
                message,
                "Web access is off. You can turn it on in Settings.",
            )
            .mended_by(Remedy::OpenSettings));
        }
        preferences
            .allowed_hosts
            .iter()
            .chain(&self.context.caller.allowed_hosts)
            .map(|host| host.parse())
            .collect()
    }

    /// The limits hold for the decoded bytes, and while they arrive.
    fn body(&self, url: &Url, mut reply: reqwest::blocking::Response, deadline: Instant) -> Result<Vec<u8>> {
        let (limit, total) = (self.limits().download_bytes, reply.content_length());
        let (mut body, mut chunk) = (Vec::new(), vec![0; 64 << 10]);
        loop {
            if total.unwrap_or(0).max(body.len() as u64) > limit {
                let message = format!(
                    "{url} is larger than the download limit of {}. Read a range of it, or raise CONDUIT_MAX_URL_DOWNLOAD_SIZE_BYTES.",
                    words::size(limit)
                );
                return Err(Error::new(Code::LimitExceeded, message));
            }
            self.watch().progress("Downloading", url.path().as_ref(), body.len() as u64, total)?;
            match reply.read(&mut chunk) {
                Ok(0) => return Ok(body),
                _ if Instant::now() >= deadline => return Err(timed_out(url)),
                Ok(length) => body.extend_from_slice(&chunk[..length]),
                Err(error) => return Err(unreachable(url, &error)),
            }
        }
    }
}

#[expect(
    deprecated,
    reason = "ring lacks post-quantum key exchange, but builds for every system with no more than a C compiler"
)]
pub(crate) fn client() -> ClientBuilder {
    // Fails only if it is installed already.
    let _ = rustls::crypto::ring::default_provider().install_default();
    Client::builder()
        .redirect(reqwest::redirect::Policy::none())
        .user_agent(concat!("Porchlight/", env!("CARGO_PKG_VERSION")))
}

fn failed(url: &Url, error: &reqwest::Error) -> Error {
    if error.is_timeout() { timed_out(url) } else { unreachable(url, error) }
}

fn unreachable(url: &Url, error: &dyn std::error::Error) -> Error {
    let cause = crate::error::first_cause(error);
    Error::new(
        Code::HttpFailed,
        format!("{url} could not be read: {cause}. Check the address and the internet connection."),
    )
}

fn timed_out(url: &Url) -> Error {
    Error::new(Code::HttpTimeout, format!("{url} took too long to answer. Try again later."))
}

fn bad_status(url: &Url, status: StatusCode) -> Error {
    let advice = match status.as_u16() {
        401 | 403 | 429 | 503 => {
            "It may want a sign-in, or may turn programs away. Ask the person to save the page from their browser."
        }
        _ => "Check the address, or try again later.",
    };
    Error {
        http_status: Some(status.as_u16()),
        ..Error::new(Code::HttpStatus, format!("{url} answered {status}. {advice}"))
    }
}
