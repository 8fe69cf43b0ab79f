//! The processor time that PDFs take, beside `pdftotext -layout`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::report::{Goal, compared, in_turn};
use super::{Bench, data, process};
use crate::workspace::Run;
use crate::{corpus, system};

const LONG_PAGES: usize = 300;

pub fn run(bench: &Bench) -> Result<()> {
    system::install(&[system::POPPLER])?;
    let pages = LONG_PAGES * bench.scale;
    let long = data::document(&mut bench.server()?, &bench.folder.join("long"), 0, pages, "Long")?;
    compare(bench, &format!("Processor time for a PDF of {pages} pages"), &[long])?;

    let sets = ["tables", "corpus"].map(|set| corpus::find(set, "the speed on real PDFs"));
    if let ([Some(tables), Some(corpus)], 1) = (sets, bench.scale) {
        let mut files = [pdfs_in(&tables)?, pdfs_in(&corpus.join("pdf"))?].concat();
        // Some are locked or damaged on purpose.
        files.retain(|file| ours(bench, file).is_ok() && theirs(bench, file).is_ok());
        ensure!(files.len() > 40, "only {} of the PDFs could be read", files.len());
        compare(bench, &format!("Processor time for {} real PDFs", files.len()), &files)?;
    }
    Ok(())
}

fn compare(bench: &Bench, work: &str, files: &[PathBuf]) -> Result<()> {
    let spent = |convert: fn(&Bench, &Path) -> Result<String>| {
        bench.porchlight().args(["cache", "clear"]).read()?;
        let before = process::machine_processor_time()?;
        files.iter().try_for_each(|file| convert(bench, file).map(drop))?;
        Ok((process::machine_processor_time()? - before, ()))
    };
    compared(
        work,
        "ms",
        in_turn(3, || spent(ours), || spent(theirs))?,
        "pdftotext -layout",
        Goal::Within(2.0),
    );
    Ok(())
}

fn ours(bench: &Bench, file: &Path) -> Result<String> {
    bench.porchlight().arg("convert").arg(file).read()
}

fn theirs(bench: &Bench, file: &Path) -> Result<String> {
    bench.at_home("pdftotext").args(["-q", "-layout"]).arg(file).arg("-").read()
}

fn pdfs_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
    Ok(paths.filter(|path| path.extension().is_some_and(|extension| extension == "pdf")).collect())
}
