//! The copyright and licence notices of everything that is built into the app and the server.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use super::Platform;
use crate::workspace::{self, Run, cargo};

pub const FILE_NAME: &str = "THIRD-PARTY-NOTICES.txt";

/// Vite lists the packages whose scripts it bundles, but not a font that a style sheet brings in.
const OF_THE_WINDOW: [(&str, &str); 2] = [
    ("The window's packages", "ui/dist/third-party-licenses.md"),
    ("The font Fraunces", "node_modules/@fontsource-variable/fraunces/LICENSE"),
];
const NOTICE_NAMES: [&str; 6] = ["license", "licence", "copying", "copyright", "notice", "unlicense"];

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    version: String,
    license: Option<String>,
    authors: Vec<String>,
    /// `None` for Porchlight's own.
    source: Option<String>,
    manifest_path: PathBuf,
}

pub fn of_server(platform: Platform) -> Result<String> {
    of_crates(platform, &["porchlight"])
}

pub fn of_app(platform: Platform) -> Result<String> {
    let mut notices = of_crates(platform, &["porchlight", "porchlight-app"])?;
    for (title, path) in OF_THE_WINDOW {
        notices += &section(title, &read(&workspace::root().join(path))?);
    }
    Ok(notices)
}

fn of_crates(platform: Platform, programs: &[&str]) -> Result<String> {
    let mut notices = "Porchlight is built with the work listed here, unchanged. The source of each Rust crate is \
        published on crates.io under its name and version. The notices that each came with follow the list.\n\n"
        .to_owned();
    let mut users_of_text = BTreeMap::<String, BTreeSet<String>>::new();
    for package in linked_into(platform, programs)? {
        let title = format!("{} {}", package.name, package.version);
        let licence = package.license.with_context(|| format!("{title} names no licence"))?;
        let files = notice_files(package.manifest_path.parent().context("a manifest is in a folder")?)?;
        write!(notices, "{title}: {licence}")?;
        // With no notice of its own, this is all the credit it gets.
        if files.is_empty() && !package.authors.is_empty() {
            write!(notices, ", by {}", package.authors.join(", "))?;
        }
        notices.push('\n');
        for file in files {
            users_of_text.entry(read(&file)?).or_default().insert(title.clone());
        }
    }
    for (text, users) in users_of_text {
        notices += &section(&Vec::from_iter(users).join(", "), &text);
    }
    Ok(notices)
}

/// `cargo metadata` alone would add what only tests, build scripts and other features use.
fn linked_into(platform: Platform, programs: &[&str]) -> Result<Vec<Package>> {
    let tree = cargo("tree")
        .args(["--locked", "--edges", "normal,no-proc-macro", "--prefix", "none"])
        .args(programs.iter().flat_map(|program| ["--package", program]))
        .args(platform.targets().iter().flat_map(|target| ["--target", target]))
        .read()?;
    let linked: BTreeSet<_> = tree
        .lines()
        .filter_map(|line| {
            let mut words = line.split(' ');
            Some((words.next()?, words.next()?.strip_prefix('v')?))
        })
        .collect();
    let Metadata { mut packages } =
        serde_json::from_str(&cargo("metadata").args(["--locked", "--format-version", "1"]).read()?)?;
    packages
        .retain(|package| package.source.is_some() && linked.contains(&(&package.name, &package.version)));
    Ok(packages)
}

/// At any depth, since embedded fonts, tables and C code have notices of their own.
fn notice_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        if path.is_dir() {
            if !["tests", "examples", "benches"].contains(&name.as_str()) {
                files.extend(notice_files(&path)?);
            }
        } else if NOTICE_NAMES.iter().any(|word| name.contains(word)) && !name.ends_with(".rs") {
            files.push(path);
        }
    }
    Ok(files)
}

fn read(path: &Path) -> Result<String> {
    let text = fs::read_to_string(path).with_context(|| format!("could not read {}", path.display()))?;
    Ok(text.replace("\r\n", "\n").trim_matches('\n').to_owned())
}

fn section(title: &str, text: &str) -> String {
    format!("\n{}\n{title}\n\n{text}\n", "=".repeat(100))
}
