//! Lists the functions that a server and the app run to start and to answer their first calls, for the linker to keep together.
//!
//! Strewn among the converters, they would bring several times their own size into memory. The list may go
//! out of date without harm, until the benchmark of idle memory says so.

use std::collections::BTreeSet;
use std::fs;
use std::time::Duration;

use anyhow::Result;
use serde_json::json;

use super::Bench;
use super::session::Session;
use crate::system;
use crate::workspace::{self, Run, cargo};

const LIST: &str = "crates/porchlight/start-up.txt";
const TIME_TO_INDEX: Duration = Duration::from_secs(15);

pub fn run() -> Result<()> {
    system::install(&[system::VALGRIND])?;
    // Valgrind names no function that has been moved.
    fs::write(workspace::root().join(LIST), "")?;
    cargo("rustc").args(["--release", "--package", "porchlight", "--", "-Cstrip=none"]).run()?;
    let bench = Bench::new(1)?;
    let (note, profiles) = (bench.folder.join("note.txt"), bench.state().with_file_name("profile"));
    fs::write(&note, "Plant leeks, and water them.\n")?;
    bench.share(&[])?;
    let traced = |name: &str, arguments: &[&str]| {
        let mut command = bench.at_home("valgrind");
        command.args(["--tool=callgrind", "--demangle=no", "--compress-strings=no"]);
        command.arg(format!("--callgrind-out-file={}", profiles.with_extension(name).display()));
        command.arg(bench.porchlight().get_program()).args(arguments);
        command
    };
    let call = |name, arguments: &[&str]| {
        let mut server = Session::mcp(&mut traced(name, arguments))?;
        server.ask("tools/list", json!({}))?;
        server.call("list_allowed_directories", json!({}))?;
        server.call("list_directory", json!({ "path": bench.folder }))?;
        for tool in ["read_file", "read_text_file"] {
            server.call(tool, json!({ "path": note }))?;
        }
        anyhow::Ok(server.child.wait()?)
    };
    call("given", &["mcp", &bench.folder.to_string_lossy()])?;
    call("saved", &["mcp", "--client", "claude-desktop"])?;

    let mut indexer = Session::spawn(&mut traced("indexer", &["indexer"]))?;
    std::thread::sleep(TIME_TO_INDEX);
    indexer.child.wait()?;
    let mut sidecar = Session::spawn(&mut traced("sidecar", &["serve"]))?;
    sidecar.ask("status", json!({}))?;
    call("linked", &["mcp", "--client", "claude-desktop"])?;
    sidecar.ask("index_progress", json!({}))?;
    sidecar.child.wait()?;

    // A paragraph for the server, and then what the app's two processes need besides.
    let (mut seen, mut list) = (BTreeSet::new(), String::new());
    for runs in [&["given", "saved", "linked"][..], &["sidecar"], &["indexer"]] {
        let mut names = BTreeSet::new();
        for run in runs {
            names.extend(own_functions(&fs::read_to_string(profiles.with_extension(run))?));
        }
        list.extend(names.into_iter().filter(|name| seen.insert(name.clone())).map(|name| name + "\n"));
        list.push('\n');
    }
    Ok(fs::write(workspace::root().join(LIST), list.trim_end().to_owned() + "\n")?)
}

fn own_functions(profile: &str) -> Vec<String> {
    let (mut is_own, mut names) = (false, Vec::new());
    for (key, value) in profile.lines().filter_map(|line| line.split_once('=')) {
        let name = value.split('\'').next().unwrap_or(value);
        match key {
            "ob" => is_own = value.ends_with("/porchlight"),
            "fn" if is_own && !name.starts_with(['(', '0']) => names.push(name.to_owned()),
            _ => {}
        }
    }
    names
}
