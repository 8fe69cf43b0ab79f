//! The first reply for a very long document, with nothing in the cache.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::json;

use super::data::{self, Words};
use super::report::{alone, percentile};
use super::{Bench, peers, process};
use crate::workspace::Run;

const MARK: &str = "Ledger";

/// Saves the first rows of a CSV file as a workbook, with the openpyxl that markitdown brings.
const TO_WORKBOOK: &str = "
import csv, itertools, sys, openpyxl
book = openpyxl.Workbook(write_only=True)
sheet = book.create_sheet()
for row in itertools.islice(csv.reader(open(sys.argv[1])), 200_000):
    sheet.append([float(cell) if cell[0].isdigit() else cell for cell in row])
book.save(sys.argv[2])";

pub fn run(bench: &Bench) -> Result<()> {
    if bench.scale > 1 {
        return Ok(());
    }
    let pdf = data::document(&mut bench.server()?, &bench.folder.join("book"), 0, 600, MARK)?;
    let (csv, workbook) = (bench.folder.join("rows.csv"), bench.folder.join("rows.xlsx"));
    let (mut words, mut text) = (Words::new(8), format!("{MARK},b,c,d,e,f,g,h,i,j,k,l\n"));
    while text.len() < 50_000_000 {
        let cells: Vec<_> = (0..6).map(|_| format!("{},{}.25", words.word(), text.len() % 9973)).collect();
        text += &(cells.join(",") + "\n");
    }
    fs::write(&csv, text)?;
    bench
        .at_home(peers::markitdown()?.join("python"))
        .args(["-c", TO_WORKBOOK])
        .args([&csv, &workbook])
        .read()?;

    first_reply(bench, "a PDF of 600 pages", &pdf)?;
    first_reply(bench, "a workbook of 200,000 rows by 12", &workbook)?;
    first_reply(bench, "50 MB of CSV as a table", &csv)
}

fn first_reply(bench: &Bench, what: &str, path: &Path) -> Result<()> {
    let (mut times, mut peak) = (Vec::new(), 0.0_f64);
    for _ in 0..3 {
        bench.porchlight().args(["cache", "clear"]).read()?;
        let mut server = bench.server()?;
        let pid = server.child.id();
        let (time, reply) = std::thread::scope(|scope| {
            let arguments = json!({ "operation": "content", "sources": [path], "format": "markdown" });
            let reading = scope.spawn(|| server.call("read", arguments));
            while !reading.is_finished() {
                peak = peak.max(process::resident_with_family_mb(pid));
                std::thread::sleep(Duration::from_millis(2));
            }
            reading.join().unwrap_or_else(|_| anyhow::bail!("the client panicked"))
        })?;
        ensure!(reply.contains(MARK), "{what}: {reply:.300}");
        times.push(time);
    }
    alone(&format!("First reply for {what}"), "ms", percentile(times, 50), None);
    alone("Peak memory of server and converter meanwhile", "MB", peak, Some(250.0));
    Ok(())
}
