//! Converting documents, and reading them again from the cache.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::json;

use super::report::{Goal, compared, in_turn, timed};
use super::{Bench, data, peers};
use crate::workspace::Run;

const DOCUMENTS: usize = 9;
const PAGES: usize = 5;
const MARK: &str = "Quarterly report";

/// Converts the files once to warm up, then again, and prints the seconds that took.
const WARM_MARKITDOWN: &str = "
import sys, time, markitdown
converter = markitdown.MarkItDown()
for path in sys.argv[2:5]: converter.convert(path)
started = time.perf_counter()
assert all(sys.argv[1] in converter.convert(path).text_content for path in sys.argv[2:])
print(time.perf_counter() - started)";

pub fn run(bench: &Bench) -> Result<()> {
    let (programs, mut server, pages) = (peers::markitdown()?, bench.server()?, PAGES * bench.scale);
    let make = |number| {
        data::document(&mut server, &bench.folder.join(format!("report {number}")), number, pages, MARK)
    };
    let documents: Vec<PathBuf> = (0..DOCUMENTS).map(make).collect::<Result<_>>()?;
    // Both must give each document's mark and last word, and so have read all of it.
    let each = |command: &dyn Fn() -> Command| {
        let (time, outputs) =
            timed(|| documents.iter().map(|path| command().arg(path).read()).collect::<Result<Vec<_>>>())?;
        ensure!(
            outputs.iter().all(|output| output.contains(MARK)),
            "a conversion lacks its document's first words"
        );
        let last_word = |output: &String| {
            output.rsplit(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty()).map(str::to_owned)
        };
        Ok((time, outputs.iter().map(last_word).collect::<Vec<_>>()))
    };
    let cold = || {
        bench.porchlight().args(["cache", "clear"]).read()?;
        each(&|| {
            let mut command = bench.porchlight();
            command.arg("convert");
            command
        })
    };
    let work = format!("Convert {DOCUMENTS} documents of {pages} pages, cold");
    let times = in_turn(if bench.scale == 1 { 3 } else { 1 }, cold, || {
        each(&|| bench.at_home(programs.join("markitdown")))
    })?;
    compared(&work, "ms", times, "markitdown", Goal::Beat(30.0));
    let warm: f64 = bench
        .at_home(programs.join("python"))
        .args(["-c", WARM_MARKITDOWN, MARK])
        .args(&documents)
        .read()?
        .trim()
        .parse()?;
    compared(&work, "ms", [times[0], warm * 1e3], "one warm markitdown", Goal::None);

    let (document, plain) = (&documents[0], bench.folder.join("plain.md"));
    fs::write(&plain, bench.porchlight().arg("convert").arg(document).read()?)?;
    // A file that has only just changed is hashed at every read.
    std::thread::sleep(Duration::from_secs(3));
    let (mut other, read) = (bench.server()?, |path| json!({ "path": path, "length": 25_000 }));
    let times =
        in_turn(500, || server.call("read_file", read(document)), || other.call("read_file", read(&plain)))?;
    compared(&format!("Read a cached PDF of {pages} pages"), "ms", times, "its Markdown", Goal::Within(3.0));
    Ok(())
}
