//! Code signing, when the owner's certificates are there. Tauri reads most of their variables itself.

use std::env;
use std::process::Command;

use serde_json::{Value, json};

use super::variable;

pub fn overlay() -> Option<Value> {
    if cfg!(target_os = "macos") {
        // macOS calls a downloaded app with no signature at all "damaged". `-` signs with no identity.
        let has_identity =
            variable("APPLE_CERTIFICATE").or_else(|| variable("APPLE_SIGNING_IDENTITY")).is_some();
        return (!has_identity).then(|| json!({ "bundle": { "macOS": { "signingIdentity": "-" } } }));
    }
    let windows = json!({
        "certificateThumbprint": variable("WINDOWS_CERTIFICATE_THUMBPRINT")?,
        "digestAlgorithm": "sha256",
        "timestampUrl": variable("WINDOWS_TIMESTAMP_URL"),
        "tsp": true,
    });
    Some(json!({ "bundle": { "windows": windows } }))
}

/// Tauri would try to sign and notarise with them.
pub fn drop_empty_secrets(tauri: &mut Command) {
    for (name, value) in env::vars_os() {
        // A certificate may have an empty password.
        if value.is_empty()
            && name != "APPLE_CERTIFICATE_PASSWORD"
            && name.to_string_lossy().starts_with("APPLE_")
        {
            tauri.env_remove(name);
        }
    }
}
