//! Scores the converters on sets of real documents, which are kept beside the checkout and not in it.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::workspace::{self, Run, command};

pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// A scored set's folder, and the least that it must score: the percentage of facts for the corpus, F1 for tables.
const FLOORS: [(&str, &[&str]); 3] = [
    ("corpus", &["--min", "98"]),
    ("corpus", &["--only", "pdf", "--min", "96"]),
    ("tables", &["--min", "0.92"]),
];

/// If there is no such `set` of documents, says that `job` is skipped.
pub fn find(set: &str, job: &str) -> Option<PathBuf> {
    let folder = workspace::root().with_file_name("shared").join(set);
    if !folder.is_dir() {
        eprintln!("\nSkipping {job}: there are no documents in {}.", folder.display());
        return None;
    }
    Some(folder)
}

pub fn score() -> Result<()> {
    for (set, floor) in FLOORS {
        if let Some(folder) = find(set, "a conversion score") {
            score_set(&folder, floor)?;
        }
    }
    Ok(())
}

fn score_set(folder: &Path, floor: &[&str]) -> Result<()> {
    // The scorer splits its command as a POSIX shell would.
    let convert = format!("'{}' convert {{}}", workspace::server().to_string_lossy().replace('\'', r"'\''"));
    // A version manager's `python3` may need the real home folder to find the real one.
    let python = command(PYTHON).args(["-c", "import sys; print(sys.executable)"]).read()?;
    let home = tempfile::tempdir()?;
    command(python.trim())
        .arg(folder.join("score.py"))
        .arg(folder)
        .arg(&convert)
        .args(floor)
        .envs([("HOME", home.path()), ("USERPROFILE", home.path())])
        .env("PORCHLIGHT_HOME", home.path().join(".porchlight"))
        .run()
}
