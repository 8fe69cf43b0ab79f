//! Scores the converters on a corpus of real documents, which is kept beside the checkout and not in it.

use std::path::PathBuf;

use anyhow::Result;

use crate::workspace::{self, Run, command};

/// The share of the corpus's facts that must come through, in percent.
const FLOORS: [&[&str]; 2] = [&["--min", "98"], &["--only", "pdf", "--min", "96"]];

/// If there is none, says that `job` is skipped.
pub fn find(job: &str) -> Option<PathBuf> {
    let corpus = workspace::root().with_file_name("shared").join("corpus");
    if !corpus.is_dir() {
        eprintln!("\nSkipping {job}: there is no corpus in {}.", corpus.display());
        return None;
    }
    Some(corpus)
}

pub fn score() -> Result<()> {
    let Some(corpus) = find("the conversion score") else { return Ok(()) };

    // The scorer splits its command as a POSIX shell would.
    let convert = format!("'{}' convert {{}}", workspace::server().to_string_lossy().replace('\'', r"'\''"));
    let interpreter = if cfg!(windows) { "python" } else { "python3" };
    // A version manager's `python3` may need the real home folder to find the real one.
    let python = command(interpreter).args(["-c", "import sys; print(sys.executable)"]).read()?;
    let home = tempfile::tempdir()?;
    FLOORS.into_iter().try_for_each(|floor| {
        command(python.trim())
            .arg(corpus.join("score.py"))
            .arg(&corpus)
            .arg(&convert)
            .args(floor)
            .envs([("HOME", home.path()), ("USERPROFILE", home.path())])
            .env("PORCHLIGHT_HOME", home.path().join(".porchlight"))
            .run()
    })
}
