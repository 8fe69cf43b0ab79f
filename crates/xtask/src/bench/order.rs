//! Lists the functions that a server runs to start and to answer its first calls, for the linker to keep together.
//!
//! Strewn among the converters, they would bring several times their own size into memory. The list may go
//! out of date without harm, until the benchmark of idle memory says so.

use std::collections::BTreeSet;
use std::fs;

use anyhow::Result;
use serde_json::json;

use super::Bench;
use super::session::Session;
use crate::system;
use crate::workspace::{self, Run, cargo};

const SCRIPT: &str = "crates/porchlight/start-up.ld";
/// A Rust name ends in "17h", sixteen digits and "E", which differ from build to build.
const HASH_BYTES: usize = 17;

pub fn run() -> Result<()> {
    system::install(&[system::VALGRIND])?;
    cargo("rustc").args(["--release", "--package", "porchlight", "--", "-Cstrip=none"]).run()?;
    let (bench, mut names) = (Bench::new(1)?, BTreeSet::new());
    let (note, profile) = (bench.folder.join("note.txt"), bench.state().with_file_name("profile"));
    fs::write(&note, "Plant leeks.\n")?;
    bench.share(&[])?;
    for arguments in [&[&*bench.folder.to_string_lossy()][..], &["--client", "claude-desktop"]] {
        let mut traced = bench.at_home("valgrind");
        traced.args(["--tool=callgrind", "--demangle=no", "--compress-strings=no"]);
        traced.arg(format!("--callgrind-out-file={}", profile.display()));
        let mut server =
            Session::mcp(traced.arg(bench.porchlight().get_program()).arg("mcp").args(arguments))?;
        server.ask("tools/list", json!({}))?;
        server.call("list_allowed_directories", json!({}))?;
        server.call("list_directory", json!({ "path": bench.folder }))?;
        for tool in ["read_file", "read_text_file"] {
            server.call(tool, json!({ "path": note }))?;
        }
        server.child.wait()?;
        names.extend(own_functions(&fs::read_to_string(&profile)?));
    }
    let sections: String = names.iter().map(|name| format!("  .text.{name}\n")).collect();
    let script = format!(
        "/* Made by `cargo xtask order`. */\nSECTIONS {{ .text.start : {{ *(\n{sections}) }} }} INSERT BEFORE .text;\n"
    );
    Ok(fs::write(workspace::root().join(SCRIPT), script)?)
}

fn own_functions(profile: &str) -> Vec<String> {
    let (mut is_own, mut names) = (false, Vec::new());
    for (key, value) in profile.lines().filter_map(|line| line.split_once('=')) {
        let name = value.split('\'').next().unwrap_or(value);
        match key {
            "ob" => is_own = value.ends_with("/porchlight"),
            "fn" if is_own && name.starts_with("_ZN") => {
                names.push(format!("{}*", &name[..name.len() - HASH_BYTES]))
            }
            "fn" if is_own && !name.starts_with(['(', '0']) => names.push(name.to_owned()),
            _ => {}
        }
    }
    names
}
