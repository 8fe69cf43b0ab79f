//! What a web server said of a download.

use std::collections::BTreeMap;

use url::Url;

#[derive(Clone, Debug)]
pub struct Response {
    /// After any redirects.
    pub url: Url,
    pub redirected: bool,
    pub status: u16,
    /// Names in lower case.
    pub headers: BTreeMap<String, String>,
    /// How a requested range was served.
    pub range: Option<RangeStatus>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum RangeStatus {
    /// The server sent just the range.
    Native,
    /// It is cut from the whole here.
    Simulated,
    PastTheEnd,
}

impl Response {
    pub fn mime(&self) -> Option<&str> {
        self.headers.get("content-type")?.split(';').next().map(str::trim).filter(|mime| !mime.is_empty())
    }

    pub(crate) fn charset(&self) -> Option<&str> {
        let mut parameters =
            self.headers.get("content-type")?.split(';').filter_map(|parameter| parameter.split_once('='));
        parameters
            .find(|(name, _)| name.trim().eq_ignore_ascii_case("charset"))
            .map(|(_, value)| value.trim_matches(['"', ' ']))
    }
}
