//! Saves activity as a spreadsheet.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use porchlight_api::{ActivityFilter, Effect};
use porchlight_engine::{Engine, effects};
use porchlight_tools::time;

const ROWS_AT_A_TIME: u32 = 2000;

/// Returns the number of entries.
pub fn to_csv(engine: &Engine, filter: ActivityFilter, search: &str, path: &Path) -> Result<u64> {
    let mut draft = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    // Without a byte-order mark, Excel takes UTF-8 for a legacy code page.
    draft.write_all("\u{feff}".as_bytes())?;
    let mut table = csv::Writer::from_writer(draft);
    table.write_record([
        "ID",
        "Time",
        "Who",
        "What",
        "Outcome",
        "Undo",
        "Tool",
        "Paths",
        "Explanation",
        "Effects",
    ])?;
    let (mut count, mut before) = (0, None);
    loop {
        let entries = engine.history()?.activity(filter, search, before, ROWS_AT_A_TIME)?;
        let Some(last) = entries.last() else { break };
        before = Some(last.id);
        for entry in entries {
            let entry = engine.with_all_paths(entry)?;
            let effects = Vec::from_iter(engine.all_effects(entry.id)?.iter().map(describe));
            let undo =
                if entry.partly_undone { "Partly undone".to_owned() } else { format!("{:?}", entry.undo) };
            let cells = [
                entry.id.to_string(),
                time::local(time::from_millis(entry.time)),
                entry.actor,
                entry.summary,
                format!("{:?}", entry.outcome),
                undo,
                entry.tool,
                entry.paths.join("\n"),
                entry.explanation.unwrap_or_default(),
                effects.join("\n"),
            ];
            table.write_record(cells.map(as_text))?;
            count += 1;
        }
    }
    table.into_inner()?.persist(path)?;
    Ok(count)
}

fn describe(effect: &Effect) -> String {
    format!("{:?}: {}", effect.state, effects::line(effect))
}

/// Keeps a spreadsheet from running a name as a formula.
fn as_text(cell: String) -> String {
    if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell }
}
