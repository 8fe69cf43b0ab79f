//! Indexing in the background, and searching the index.

use std::fs;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::json;

use super::data::{self, Words, place};
use super::report::{alone, percentile};
use super::{Bench, process};

pub fn run(bench: &Bench) -> Result<()> {
    let count = 10_000 * bench.scale;
    make_documents(bench, count)?;
    bench.share(&[])?;
    let (started, mut sidecar, mut peak) = (Instant::now(), bench.sidecar()?, 0.0_f64);
    for look in 0.. {
        std::thread::sleep(Duration::from_millis(50));
        peak = peak.max(process::resident_with_family_mb(sidecar.child.id()));
        if look % 20 == 0
            && sidecar.ask("index_progress", json!({}))?.1 == json!({ "files": count, "waiting": 0 })
        {
            break;
        }
    }
    alone(&format!("Index {count} documents in the background"), "s", started.elapsed().as_secs_f64(), None);
    alone("Peak memory of sidecar, indexer and converter meanwhile", "MB", peak, Some(200.0));

    let (mut server, mut words, mut times) = (bench.connected_server()?, Words::new(usize::MAX), Vec::new());
    for round in 0..500 {
        let query = match round % 5 {
            0 => format!("\"{}\"", words.phrase(2)),
            4 => format!("{} {}*", words.word(), words.word()),
            length => words.phrase(length),
        };
        times.push(server.call("search_documents", json!({ "query": query }))?.0);
    }
    alone(&format!("Search {count} documents, median"), "ms", percentile(times.clone(), 50), None);
    alone(&format!("Search {count} documents, 95th percentile"), "ms", percentile(times, 95), Some(25.0));

    let mut until_found = |round: usize| {
        let (word, started) = (format!("kingfisher{round}"), Instant::now());
        fs::write(place(&bench.folder, 0, "0.txt")?, &word)?;
        // The window's search reads nothing itself, so this is the indexer's own delay.
        while sidecar.ask("search", json!({ "query": word }))?.1["hits"] == json!([]) {
            ensure!(started.elapsed().as_secs() < 60, "an edit never became searchable");
            std::thread::sleep(Duration::from_millis(20));
        }
        Ok(started.elapsed())
    };
    alone(
        "Another program's edit becomes searchable",
        "ms",
        percentile((0..9).map(&mut until_found).collect::<Result<_>>()?, 50),
        Some(2000.0),
    );
    alone(
        "Processor time of sidecar and indexer in 10 idle seconds",
        "ms",
        process::idle_processor_ms(sidecar.child.id()),
        Some(1.0),
    );
    Ok(())
}

/// Half are text, and a tenth each are mail, web pages, PDFs, Word files and workbooks. Those of the
/// last three are copies of 300.
fn make_documents(bench: &Bench, count: usize) -> Result<()> {
    let (mut server, mut words, originals) = (bench.server()?, Words::new(5), bench.folder.join("originals"));
    fs::create_dir(&originals)?;
    let make = |number: usize| {
        data::document(&mut server, &originals.join(number.to_string()), number, 1 + number % 2, "Report")
    };
    let documents: Vec<_> = (0..300).map(make).collect::<Result<_>>()?;
    let lines: Vec<_> = (0..100_000).map(|_| words.lines(1)).collect();
    let mut random = fastrand::Rng::with_seed(6);
    for number in 0..count {
        let (path, text) = (
            place(&bench.folder, number, &number.to_string())?,
            (0..random.usize(5..60)).map(|_| &*lines[random.usize(..lines.len())]).collect::<String>(),
        );
        let original = &documents[number / 10 % 100 * 3 + number % 10 % 3];
        match number % 10 {
            0..5 => fs::write(path.with_extension("txt"), text),
            5 => fs::write(
                path.with_extension("eml"),
                format!("From: a@example.com\nMIME-Version: 1.0\nSubject: {}\n\n{text}", words.phrase(3)),
            ),
            6 => fs::write(
                path.with_extension("html"),
                format!("<html><body><h1>{}</h1><p>{text}</p></body></html>", words.phrase(3)),
            ),
            _ => fs::copy(original, path.with_extension(original.extension().unwrap_or_default())).map(drop),
        }?;
    }
    Ok(fs::remove_dir_all(originals)?)
}
