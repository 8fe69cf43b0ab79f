//! Joining PDFs beside qpdf, and filling in letters beside python-docx, each from its start to its last file.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;

use super::data::{self, Words};
use super::report::{Goal, compared, in_turn, timed};
use super::{Bench, peers};
use crate::system;
use crate::workspace::Run;

const PDFS: usize = 200;
const LETTERS: usize = 500;
const FILL: &str = "
import csv, docx, os, sys
os.mkdir(sys.argv[3])
for row in csv.DictReader(open(sys.argv[2])):
    letter = docx.Document(sys.argv[1])
    for run in (run for paragraph in letter.paragraphs for run in paragraph.runs if '{{' in run.text):
        for name, value in row.items(): run.text = run.text.replace('{{%s}}' % name, value)
    letter.save(os.path.join(sys.argv[3], row['Name'] + '.docx'))";

pub fn run(bench: &Bench) -> Result<()> {
    // Ten times these would be past the limits.
    if bench.scale > 1 {
        return Ok(());
    }
    let count = Cell::new(0);
    let fresh = || bench.folder.join(format!("made {}", count.replace(count.get() + 1)));
    join(bench, &fresh)?;
    fill(bench, &fresh)
}

fn join(bench: &Bench, fresh: &dyn Fn() -> PathBuf) -> Result<()> {
    system::install(&[system::QPDF])?;
    let mut server = bench.server()?;
    let source = |number| {
        data::document(&mut server, &bench.folder.join(format!("receipt {number}")), 3 * number, 3, "Receipt")
    };
    let sources = (0..PDFS).map(source).collect::<Result<Vec<_>>>()?;
    let pages = |make: &dyn Fn(&Path) -> Result<()>| {
        let joined = fresh().with_extension("pdf");
        let (time, ()) = timed(|| make(&joined))?;
        Ok((time, bench.at_home("qpdf").arg("--show-npages").arg(joined).read()?))
    };
    let ours = |joined: &Path| {
        bench.server()?.call("convert_files", json!({ "sources": sources, "destination": joined })).map(drop)
    };
    let theirs = |joined: &Path| {
        bench
            .at_home("qpdf")
            .args(["--empty", "--pages"])
            .args(&sources)
            .arg("--")
            .arg(joined)
            .read()
            .map(drop)
    };
    compared(
        &format!("Joining {PDFS} PDFs"),
        "ms",
        in_turn(5, || pages(&ours), || pages(&theirs))?,
        "qpdf",
        Goal::Within(2.0),
    );
    Ok(())
}

fn fill(bench: &Bench, fresh: &dyn Fn() -> PathBuf) -> Result<()> {
    let python = peers::python_with("python-docx", &["python-docx"])?.join("python");
    let (template, list, mut words) =
        (bench.folder.join("letter.docx"), bench.folder.join("list.csv"), Words::new(1));
    let letter = format!("Dear {{{{Name}}}},\n\n{}\nYou owe {{{{Amount}}}}.\n", words.lines(20));
    bench.server()?.call("write_file", json!({ "path": template, "content": letter }))?;
    fs::write(
        &list,
        (0..LETTERS).fold("Name,Amount\n".to_owned(), |text, row| {
            text + &format!("{} {row},{row}.25\n", words.word())
        }),
    )?;
    let files = |make: &dyn Fn(&Path) -> Result<()>| {
        let folder = fresh();
        let (time, ()) = timed(|| make(&folder))?;
        Ok((time, fs::read_dir(folder)?.count()))
    };
    let ours = |folder: &Path| {
        let call = json!({ "template": template, "rows": { "path": list }, "destination": folder.join("{Name}.docx") });
        bench.server()?.call("fill_template", call).map(drop)
    };
    let theirs = |folder: &Path| {
        bench.at_home(&python).args(["-c", FILL]).args([&template, &list, folder]).read().map(drop)
    };
    compared(
        &format!("{LETTERS} letters from a template"),
        "ms",
        in_turn(3, || files(&ours), || files(&theirs))?,
        "python-docx",
        Goal::Within(1.0),
    );
    Ok(())
}
