//! `search_documents` and `porchlight search`, with and without the app's background indexer.
#![allow(clippy::disallowed_methods, clippy::unwrap_used, reason = "tests set their own files up")]

#[path = "../support/mod.rs"]
mod support;

mod queries;
mod upkeep;

use serde_json::{Value, json};
use support::Peer;

fn search(server: &mut Peer, query: &str) -> String {
    server.call("search_documents", json!({ "query": query }))
}

/// The names of the files in a reply, in order.
fn names(reply: &str) -> Vec<&str> {
    let heads = reply.lines().filter(|line| line.starts_with(|c: char| c.is_ascii_digit()));
    heads.map(|line| line.split(" | ").next().unwrap().rsplit(['/', '\\']).next().unwrap()).collect()
}

fn found(server: &mut Peer, query: &str) -> Vec<String> {
    let mut names: Vec<_> = names(&search(server, query)).into_iter().map(str::to_owned).collect();
    names.sort();
    names
}

/// The window's search, which indexes nothing itself, so that what it finds the background has read.
fn in_the_window(sidecar: &mut Peer, query: &str) -> Vec<Value> {
    sidecar.ask("search", json!({ "query": query }))["hits"].as_array().unwrap().clone()
}
