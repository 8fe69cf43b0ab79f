//! The commands that print what is in files.

use std::io::{IsTerminal, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use porchlight_api::Access;
use porchlight_engine::index::Search;
use porchlight_engine::list::Listing;
use porchlight_engine::read::{Budget, Content, Form, Reading};
use porchlight_engine::{Caller, Code, Engine, Error, GivenFolder, Limits, PERSON, Scope, find, text, words};
use porchlight_tools::{Options, Request};
use serde_json::json;

use super::progress::ProgressLine;
use super::{for_the_person, print, say};

/// As fileport's command line: the working directory is the only folder.
fn in_working_directory() -> Result<Caller> {
    let folder = GivenFolder { path: std::env::current_dir()?, access: Access::ReadOnly };
    Ok(Caller {
        actor: PERSON.into(),
        scope: Scope::Given(vec![folder]),
        limits: Limits { reply_bytes: 1 << 30, ..Limits::default() },
        ..Caller::default()
    })
}

pub fn list(engine: &Arc<Engine>, path: &str, json: bool) -> Result<()> {
    let caller = in_working_directory()?;
    if json {
        let listed = engine.serve(&caller, "list", Arc::default(), |call| {
            call.list(path, &Listing { limit: usize::MAX, ..Listing::default() })
        })?;
        let entries = listed.entries.iter().map(|entry| json!({ "name": words::name(&entry.details.path), "type": find::kind_name(entry.details.stat.kind), "size": entry.size() }));
        return say(&format!("{:#}", serde_json::Value::from_iter(entries)));
    }
    let arguments = [("path".to_owned(), path.into())].into_iter().collect();
    let reply = porchlight_tools::call(
        engine,
        &Request { tool: "list_directory".into(), arguments, caller, options: Options::default() },
        Arc::default(),
    );
    ensure!(!reply.is_error, "{}", reply.plain_text());
    say(&reply.plain_text())
}

pub fn read(engine: &Arc<Engine>, path: &str) -> Result<()> {
    const BYTES_AT_A_TIME: usize = 32 << 20;
    let (caller, mut next) = (in_working_directory()?, Some(0));
    ensure!(!porchlight_engine::web::is_url(path), "{path} is a web address. Give the path of a file.");
    while let Some(offset) = next {
        let reading = Reading { offset, ..Reading::new(Form::Natural, Budget::plain(BYTES_AT_A_TIME)) };
        let page = engine.serve(&caller, "read", Arc::default(), |call| {
            match call.read(path, &reading)?.content {
                Content::Text(page) => Ok(page),
                Content::Markdown(markdown) => Ok(markdown.page),
                _ => Err(text::not_text(path)),
            }
        })?;
        std::io::stdout().write_all(page.text.as_bytes())?;
        next = page.next;
    }
    say("")
}

pub fn convert(engine: &Arc<Engine>, file: &Path) -> Result<()> {
    let path = std::path::absolute(file)?;
    let attempt = |password: Option<&str>| {
        let line = ProgressLine::on_a_terminal();
        engine.convert_file_watched(&path, password, line.control())
    };
    let mut conversion = match attempt(None) {
        Err(Error { code: Code::DocumentLocked, .. }) if std::io::stdin().is_terminal() => {
            attempt(Some(&rpassword::prompt_password(format!("Password for {}: ", words::name(file)))?))
        }
        Err(error @ Error { code: Code::DocumentLocked, .. }) => {
            let cause = format!("{}: This PDF is locked with a password.", words::name(file));
            Err(error.told(cause, "Run this in a terminal to type it, or enter it in Porchlight's window."))
        }
        converted => converted,
    }
    .map_err(for_the_person)?;
    conversion.password_not_kept.inspect(|error| eprintln!("warning: {error}"));
    Ok(std::io::copy(&mut conversion.markdown, &mut std::io::stdout().lock()).map(drop)?)
}

pub fn search(engine: &Arc<Engine>, words: &[String], limit: usize, json: bool) -> Result<()> {
    let found = engine.search(&Search { query: words.join(" "), limit, ..Search::default() }, true)?;
    if found.has_more {
        eprintln!("note: There are more matches. Raise --limit to see them.");
    }
    found.notes.iter().for_each(|note| eprintln!("note: {}", words::one_line(note)));
    print(
        &found.hits.into_iter().map(|(hit, _)| hit).collect::<Vec<_>>(),
        json,
        "No matches found.",
        porchlight_tools::tell_hit,
    )
}
