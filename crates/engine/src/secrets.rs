//! The system's keyring: the HTTP token, service keys and document passwords.

use crate::{Code, Error, Result};

const SERVICE: &str = "porchlight";

/// What the key for the chat service at `url` is kept under.
pub fn service_key_name(url: &url::Url) -> String {
    format!("service-{}", url.origin().ascii_serialization())
}

pub fn get(name: &str) -> Result<Option<String>> {
    match keyring::Entry::new(SERVICE, name).and_then(|entry| entry.get_password()) {
        Err(keyring::Error::NoEntry) => Ok(None),
        found => found.map(Some).map_err(unavailable),
    }
}

pub fn set(name: &str, secret: &str) -> Result<()> {
    keyring::Entry::new(SERVICE, name).and_then(|entry| entry.set_password(secret)).map_err(unavailable)
}

fn unavailable(error: keyring::Error) -> Error {
    tracing::warn!(%error, "the keyring cannot be used");
    let cause = "This computer has no keyring that Porchlight can use, or it is locked.";
    Error::new(Code::NoKeyring, cause).told(cause, "Unlock it, then try again.")
}
