//! Files to measure on, the same at every run.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;

use super::pdf::pdf;
use super::session::Session;

const VOCABULARY: f64 = 50_000.0;

/// Made-up words that are as common and as rare as a language's: the nth is used in proportion to 1/n.
pub struct Words(fastrand::Rng);

impl Words {
    pub fn new(seed: usize) -> Self {
        Self(fastrand::Rng::with_seed(seed as u64))
    }

    pub fn word(&mut self) -> String {
        const SYLLABLES: [&str; 20] = [
            "ka", "lo", "mi", "nu", "pa", "ro", "ti", "vu", "za", "bo", "da", "fi", "gu", "ha", "jo", "ki",
            "lu", "ma", "no", "pu",
        ];
        let rank = VOCABULARY.powf(self.0.f64()) as usize + SYLLABLES.len();
        std::iter::successors(Some(rank), |rest| Some(rest / 20).filter(|&rest| rest > 0))
            .map(|rest| SYLLABLES[rest % 20])
            .collect()
    }

    pub fn phrase(&mut self, words: usize) -> String {
        (0..words).map(|_| self.word()).collect::<Vec<_>>().join(" ")
    }

    pub fn lines(&mut self, count: usize) -> String {
        (0..count).map(|_| self.phrase(11) + ".\n").collect()
    }
}

/// A hundred files to a folder, and twenty folders to a folder.
pub fn place(root: &Path, number: usize, name: &str) -> Result<PathBuf> {
    let folder = root.join(format!("year-{}/box-{}", number / 2000, number / 100 % 20));
    if number.is_multiple_of(100) {
        fs::create_dir_all(&folder)?;
    }
    Ok(folder.join(name))
}

/// A PDF, a Word file or a workbook, by turns, which holds `mark`. Porchlight writes the Office files.
pub fn document(
    server: &mut Session,
    stem: &Path,
    number: usize,
    pages: usize,
    mark: &str,
) -> Result<PathBuf> {
    let (mut words, path) = (Words::new(number), stem.with_extension(["pdf", "docx", "xlsx"][number % 3]));
    let content: String = match number % 3 {
        0 => {
            let texts: Vec<_> = (0..pages)
                .map(|page| if page == 0 { format!("{mark}\n") } else { String::new() } + &words.lines(36))
                .collect();
            fs::write(&path, pdf(&texts.iter().map(String::as_str).collect::<Vec<_>>()))?;
            return Ok(path);
        }
        1 => (0..pages * 6).fold(format!("{mark}\n\n"), |text, _| {
            text + &format!("## {}\n\n{}\n", words.phrase(3), words.lines(6))
        }),
        _ => (0..pages * 50).fold(format!("{mark},Who,Cost\n"), |text, row| {
            text + &format!("{},{},{row}.25\n", words.phrase(4), words.word())
        }),
    };
    server.call("write_file", json!({ "path": path, "content": content })).map(|_| path)
}
