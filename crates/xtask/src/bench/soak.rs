//! Ten clients make mixed calls while the sidecar is killed and started again.

use std::collections::HashSet;
use std::fs;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use serde_json::{Value, json};

use super::data::{self, Words};
use super::report::alone;
use super::{Bench, process};

const CLIENTS: usize = 10;
const CALLS_EACH: usize = 10_000;
const BETWEEN_KILLS: Duration = Duration::from_secs(3);
/// What a client is told of a call that the sidecar's death cut off. Any other failure fails the soak.
const CUT_OFF: &str = "stopped during this call";

#[derive(Default)]
struct Outcome {
    /// The lines that it was told had been appended.
    written: Vec<(String, String)>,
    /// After a fifth of its calls, and at the end.
    memory: [f64; 2],
}

pub fn run(bench: &Bench) -> Result<()> {
    if bench.scale > 1 {
        return Ok(());
    }
    fs::write(bench.folder.join("note.txt"), Words::new(7).lines(25))?;
    data::document(&mut bench.server()?, &bench.folder.join("report"), 0, 2, "Report")?;
    bench.share(&[])?;
    let (started, cut_off, mut kills) = (Instant::now(), &AtomicU64::new(0), 0.0);
    let outcomes: Vec<Outcome> = std::thread::scope(|scope| {
        let clients: Vec<_> =
            (0..CLIENTS).map(|number| scope.spawn(move || client(bench, number, cut_off))).collect();
        while !clients.iter().all(|client| client.is_finished()) {
            let sidecar = bench.sidecar()?;
            std::thread::sleep(BETWEEN_KILLS);
            drop(sidecar);
            kills += 1.0;
            std::thread::sleep(BETWEEN_KILLS / 6);
        }
        clients
            .into_iter()
            .map(|client| client.join().unwrap_or_else(|_| bail!("a client panicked")))
            .collect::<Result<_>>()
    })?;

    let written: Vec<_> = outcomes.iter().flat_map(|outcome| &outcome.written).collect();
    let mut on_disk = HashSet::new();
    for name in written.iter().map(|(name, _)| name).collect::<HashSet<_>>() {
        for line in fs::read_to_string(bench.folder.join(name))?.lines() {
            ensure!(on_disk.insert(line.to_owned()), "{line:?} was written twice");
        }
    }
    alone(
        &format!("Soak: {} calls by {CLIENTS} clients", CLIENTS * CALLS_EACH),
        "s",
        started.elapsed().as_secs_f64(),
        None,
    );
    alone("Soak: the sidecar was killed", "times", kills, None);
    alone("Soak: reported as cut off", "calls", cut_off.load(Ordering::Relaxed) as f64, None);
    let lost = written.iter().filter(|(_, line)| !on_disk.contains(line)).count();
    alone(&format!("Soak: lost, of {} confirmed", written.len()), "writes", lost as f64, Some(0.0));
    for (index, when) in ["after a fifth", "at the end"].into_iter().enumerate() {
        alone(
            &format!("Soak: a client's server {when}"),
            "MB",
            outcomes.iter().map(|outcome| outcome.memory[index]).sum::<f64>() / CLIENTS as f64,
            None,
        );
    }
    ensure!(lost == 0, "the soak lost writes");
    Ok(())
}

fn client(bench: &Bench, number: usize, cut_off: &AtomicU64) -> Result<Outcome> {
    let (mut server, mut random, mut outcome) =
        (bench.connected_server()?, fastrand::Rng::with_seed(number as u64), Outcome::default());
    for call in 0..CALLS_EACH {
        // Every client appends to the same few files.
        let (name, line) =
            (format!("log {}.txt", random.usize(..40)), format!("client {number}, call {call}"));
        let (tool, arguments) = match random.usize(..100) {
            0..10 => (
                "write",
                json!({ "operation": "put", "entries": [{ "path": name, "content": format!("{line}\n"), "write_mode": "append" }] }),
            ),
            10..50 => ("read_file", json!({ "path": "note.txt" })),
            50..65 => ("read_file", json!({ "path": "report.pdf" })),
            65..90 => ("list_directory", json!({ "path": bench.folder })),
            90..97 => ("find", json!({ "path": bench.folder, "name_pattern": "*.pdf" })),
            97..99 => ("history", json!({ "limit": 3 })),
            _ => ("search_documents", json!({ "query": "report" })),
        };
        match server.attempt(tool, arguments)?.1 {
            Ok(reply) if tool == "write" => {
                ensure!(
                    serde_json::from_str::<Value>(&reply)?["results"][0]["status"] == "success",
                    "{reply}"
                );
                outcome.written.push((name, line));
            }
            Ok(_) => {}
            Err(refusal) if refusal.contains(CUT_OFF) => drop(cut_off.fetch_add(1, Ordering::Relaxed)),
            Err(refusal) => bail!("{tool}: {refusal}"),
        }
        if call == CALLS_EACH / 5 {
            outcome.memory[0] = process::resident_mb(server.child.id());
        }
    }
    outcome.memory[1] = process::resident_mb(server.child.id());
    Ok(outcome)
}
