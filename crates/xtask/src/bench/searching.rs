//! Searching a large tree by name and by content.

use std::collections::BTreeSet;
use std::fs;

use anyhow::Result;
use serde_json::{Value, json};

use super::data::{Words, place};
use super::report::{Goal, compared, in_turn, timed};
use super::{Bench, peers};
use crate::workspace::Run;

/// How many files each search finds.
const WANTED: usize = 25;

pub fn run(bench: &Bench) -> Result<()> {
    let (files, mut words, [fd, rg]) = (50_000 * bench.scale, Words::new(4), peers::searchers()?);
    let texts: Vec<_> = (0..500).map(|number| words.lines(5 + number % 45)).collect();
    for number in 0..files {
        let (name, ending) = if number % (files / WANTED) == 7 {
            ("statement", "The deposit is due.\n")
        } else {
            ("note", "")
        };
        let name = format!("{name} {number}.{}", ["txt", "md", "log", "rs"][number % 4]);
        fs::write(place(&bench.folder, number, &name)?, [&texts[number % texts.len()], ending].concat())?;
    }
    bench.at_home("sync").read()?;
    let mut server = bench.server()?;
    let mut beside = |filter: &str, pattern: &str, program: &str, arguments: &[&str]| {
        let ours = || {
            let (time, reply) = server.call("find", json!({ "path": bench.folder, filter: pattern }))?;
            let results = serde_json::from_str::<Value>(&reply)?["results"].take();
            Ok((
                time,
                results
                    .as_array()
                    .into_iter()
                    .flatten()
                    .filter_map(|entry| Some(entry["path"].as_str()?.to_owned()))
                    .collect::<BTreeSet<_>>(),
            ))
        };
        let theirs = || {
            let (time, output) =
                timed(|| bench.at_home(program).args(arguments).arg(pattern).arg(&bench.folder).read())?;
            anyhow::ensure!(
                output.lines().count() == WANTED,
                "{program} found {} files",
                output.lines().count()
            );
            Ok((time, output.lines().map(|line| line.split(':').next().unwrap_or(line).to_owned()).collect()))
        };
        in_turn(if bench.scale == 1 { 15 } else { 5 }, ours, theirs)
    };
    compared(
        &format!("Name search, {files} files"),
        "ms",
        beside("name_pattern", "statement", fd, &["-u"])?,
        "`fd -u`",
        Goal::Within(1.25),
    );
    compared(
        &format!("Content search, {files} files"),
        "ms",
        beside("content_pattern", "deposit", rg, &["-uu", "-in"])?,
        "`rg -uu`",
        Goal::Within(1.1),
    );
    Ok(())
}
