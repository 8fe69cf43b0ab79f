//! Small helps that several of these tests share.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::support::{Home, Peer};

pub const MOST_REPLY_BYTES: usize = 30_000;
pub const LOCKED_PDF: &[u8] = include_bytes!("../../../../tests/ui/locked.pdf");
pub const BINARY: &[u8] = b"\x00\x01\x02\xFF\xFE\x00";

/// A home with these files in `R`, and a server for it.
pub fn serving(files: &[(&str, &str)]) -> (Home, Peer) {
    let home = Home::new();
    for (name, text) in files {
        home.write(&format!("R/{name}"), text);
    }
    let server = home.server();
    (home, server)
}

/// A server for `R` with more flags and variables.
pub fn server_with(home: &Home, flags: &[&str], variables: &[(&str, &str)]) -> Peer {
    let mut command = home.command(&[&["mcp", &home.path("R")], flags].concat());
    command.envs(variables.iter().copied());
    Peer::mcp(command)
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in: {text}");
    }
}

/// A null in `expected` means that the field is left out.
#[track_caller]
pub fn assert_fields(found: &Value, expected: Value) {
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!(found.get(name), Some(value).filter(|value| !value.is_null()), "{name} of {found:#}");
    }
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

/// One text field of each item.
#[track_caller]
pub fn each<'a>(items: &'a Value, field: &str) -> Vec<&'a str> {
    items.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap_or_default()).collect()
}

pub fn with(mut arguments: Value, more: Value) -> Value {
    arguments.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    arguments
}

/// The result for one source of `read`.
#[track_caller]
pub fn read(server: &mut Peer, source: &str, more: Value) -> Value {
    server.json("read", with(json!({ "sources": [source] }), more))["results"][0].take()
}

#[track_caller]
pub fn write(server: &mut Peer, operation: &str, entries: Value) -> Value {
    server.json("write", json!({ "operation": operation, "entries": entries }))["results"].take()
}

/// The code with which one of conduit's tools fails as a whole.
#[track_caller]
pub fn error_code(server: &mut Peer, tool: &str, arguments: Value) -> String {
    let failure: Value = serde_json::from_str(&server.refusal(tool, arguments)).unwrap();
    assert_fields(&failure, json!({ "tool_name": (tool != "test").then_some(tool), "status": "error" }));
    assert!(!text(&failure["error_message"]).is_empty());
    text(&failure["error_code"]).to_owned()
}

/// The arguments that a note says will continue a reply.
pub fn continuation(note: &str) -> Option<Value> {
    let (_, arguments) = note.rsplit_once("To continue, call ")?.1.split_once(" with ")?;
    serde_json::Deserializer::from_str(arguments).into_iter().next()?.ok()
}

/// Follows a text reply to its end, and gives each part without its closing note.
#[track_caller]
pub fn parts(server: &mut Peer, tool: &str, arguments: Value) -> Vec<String> {
    let (mut parts, mut next) = (Vec::new(), Some(arguments));
    while let Some(arguments) = next {
        let reply = server.call(tool, arguments);
        assert!(reply.len() <= MOST_REPLY_BYTES, "{tool} sent {} bytes", reply.len());
        next = continuation(&reply);
        parts.push(reply.rsplit_once("\n\n[Cut ").map_or(&*reply, |(part, _)| part).to_owned());
    }
    parts
}

pub fn decoded(base64: &Value) -> Vec<u8> {
    STANDARD.decode(text(base64)).unwrap()
}

pub fn bytes(home: &Home, relative: &str) -> Vec<u8> {
    fs::read(home.path(relative)).unwrap()
}

pub fn days_ago(days: u64) -> SystemTime {
    SystemTime::now() - Duration::from_secs(days * 86_400)
}

pub fn set_modified(path: &str, time: SystemTime) {
    File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
}

/// A relative path as this system spells it.
pub fn native(path: &str) -> String {
    path.replace('/', std::path::MAIN_SEPARATOR_STR)
}
