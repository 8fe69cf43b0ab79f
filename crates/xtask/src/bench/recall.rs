//! Whether a phrase from one of the corpus's documents finds that document.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::Bench;
use super::report::alone;
use crate::corpus;

/// A shorter phrase does not single a document out.
const FEWEST_WORDS: usize = 3;

pub fn run(bench: &Bench) -> Result<()> {
    let Some(corpus) = corpus::find("corpus", "search's recall").filter(|_| bench.scale == 1) else {
        return Ok(());
    };
    let mut phrases = Vec::new();
    for facts in serde_json::from_slice::<Vec<Value>>(&fs::read(corpus.join("expect.json"))?)? {
        let file = Path::new(facts["file"].as_str().context("facts about no file")?);
        // Under a number, so that its name gives nothing away.
        let copy =
            bench.folder.join(phrases.len().to_string()).with_extension(file.extension().unwrap_or_default());
        fs::copy(corpus.join(file), &copy)?;
        let contained = facts["contains"].as_array().into_iter().flatten().filter_map(Value::as_str);
        // A fact may list other spellings after the first.
        let contained = contained.filter_map(|fact| fact.split(" || ").next());
        let distinctive = contained.filter(|phrase| phrase.split_whitespace().count() >= FEWEST_WORDS);
        phrases.push((copy, distinctive.map(str::to_owned).collect::<Vec<_>>()));
    }
    bench.share(&[])?;
    let count: usize = phrases.iter().map(|(_, phrases)| phrases.len()).sum();
    for (manner, quote) in [("as plain words", ""), ("in quotes", "\"")] {
        let mut missed = 0;
        for (file, phrase) in phrases.iter().flat_map(|(file, all)| all.iter().map(move |one| (file, one))) {
            let query = format!("{quote}{}{quote}", phrase.replace('"', " "));
            let reply =
                bench.porchlight().args(["search", "--json", "--limit", "5", "--", &query]).output()?;
            ensure!(reply.status.success(), "{}", String::from_utf8_lossy(&reply.stderr));
            if !serde_json::from_slice::<Vec<Value>>(&reply.stdout)?
                .iter()
                .any(|hit| hit["path"] == json!(file))
            {
                eprintln!("Not in the top five: {query}");
                missed += 1;
            }
        }
        let work = format!("Of {count} phrases {manner}, the document is not in the top five");
        alone(&work, "%", f64::from(missed) * 100.0 / count as f64, Some(5.0));
    }
    Ok(())
}
