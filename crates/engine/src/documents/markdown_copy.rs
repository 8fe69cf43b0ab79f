//! Markdown copies that another program's own file reader can open, named and headed as mdify's are.

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use porchlight_api::Stretch;
use porchlight_convert::Selection;
use porchlight_sandbox::{Link, Place, Sandbox};
use porchlight_store::Home;

use crate::checksum::Algorithm;
use crate::extract::{Converting, Wanted, outline};
use crate::source::{Budget, Span};
use crate::{Call, Code, Engine, Error, Result, names, words};
use porchlight_api::Act;

const MOST_SOURCE_BYTES: u64 = 50 << 20;
const MOST_CHARACTERS: usize = 200_000;
const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 60 * 60);
const HEADER_START: &str = "<!-- mdify | source: ";

impl Call {
    pub fn copies_folder(&self, chosen: Option<&Path>) -> PathBuf {
        self.engine.copies_folder(chosen)
    }

    pub fn markdown_copy(&self, path: &str) -> Result<String> {
        self.attempt_at(Act::Read, path, Link::Follow, |place, _| {
            self.headed_markdown(&place, &Selection::Whole)
        })
    }

    /// Writes the copy into `folder`, by default `~/.claude-md-cache`, and returns its path.
    pub fn save_markdown_copy(
        &self,
        path: &str,
        selection: &Selection,
        folder: Option<&Path>,
    ) -> Result<PathBuf> {
        self.attempt_at(Act::Read, path, Link::Follow, |place, _| {
            let text = self.headed_markdown(&place, selection)?;
            let typed: PathBuf = names::expand_home(path, self.engine.user_home()).components().collect();
            let since_epoch =
                place.stat()?.modified.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
            let milliseconds =
                since_epoch.as_secs() as f64 * 1e3 + f64::from(since_epoch.subsec_nanos()) / 1e6;
            let part = outline::part(selection).map(|part| format!(":{part}")).unwrap_or_default();
            let key = format!(
                "{}:{milliseconds}{part}",
                if typed.is_absolute() { &typed } else { place.path() }.display()
            );
            let name = format!("{}.md", Algorithm::Sha256.digest(key.as_bytes()).map_err(Error::internal)?);
            self.engine.prune_markdown_copies(folder);
            // Written anew each time: the name does not show a change that kept the file's time.
            let folder = Home::at(self.engine.copies_folder(folder));
            folder.write(&name, text.as_bytes())?;
            Ok(folder.path().join(name))
        })
    }

    fn headed_markdown(&self, place: &Place, selection: &Selection) -> Result<String> {
        let mut opened = self.open_named(place)?;
        if opened.len > MOST_SOURCE_BYTES {
            return Err(Error::new(
                Code::LimitExceeded,
                format!("{} is over 50 MB. Read it with read_file.", opened.name),
            ));
        }
        let wanted = Wanted { selection: selection.clone(), ..Wanted::converted(Converting::OrFail) };
        let mut document = self.extract(&mut opened, &wanted)?;
        let start = document.page(Span::All, 0, Budget::plain(8 * MOST_CHARACTERS + 16), self.watch())?.text;
        let sent = start.char_indices().nth(MOST_CHARACTERS).map_or(start.len(), |(cut, _)| cut);
        self.note_sent(&document, Stretch { start: 0, end: sent as u64 });
        let mut body = format!("# {}\n\n{start}", words::name(place.path()));
        if let Some((cut, _)) = body.char_indices().nth(MOST_CHARACTERS) {
            body.replace_range(
                cut..,
                &format!("\n\n<!-- mdify: output truncated at {MOST_CHARACTERS} chars -->"),
            );
        }
        let (source, kilobytes, tokens) =
            (words::one_line(&opened.name), opened.len as f64 / 1024.0, (body.chars().count() + 2) / 4);
        Ok(format!("{HEADER_START}{source} | original: {kilobytes:.1} KB | ~{tokens} tokens -->\n\n{body}"))
    }
}

impl Engine {
    pub fn copies_folder(&self, chosen: Option<&Path>) -> PathBuf {
        chosen.map_or_else(|| self.user_home().join(".claude-md-cache"), Path::to_owned)
    }

    /// Removes copies more than a week old.
    pub fn prune_markdown_copies(&self, folder: Option<&Path>) {
        self.remove_markdown_copies(folder, |_, written| written.elapsed().is_ok_and(|age| age > KEPT_FOR));
    }

    /// `unwanted` is given each copy's source and when it was written. The folder may be one that the
    /// person uses too, so only files named as ours are touched.
    pub(crate) fn remove_markdown_copies(
        &self,
        folder: Option<&Path>,
        unwanted: impl Fn(&str, SystemTime) -> bool,
    ) {
        let Ok(folder) = crate::real_path(&self.copies_folder(folder)) else { return };
        let children = Sandbox::for_owner(&folder)
            .resolve_path(&folder, Link::Keep)
            .and_then(|folder| folder.children());
        for (copy, _) in children.into_iter().flatten() {
            let is_ours = words::name(copy.path())
                .strip_suffix(".md")
                .is_some_and(|hash| hash.len() == 64 && hex::decode(hash).is_ok());
            let Some((file, stat)) = is_ours.then(|| copy.open().ok()).flatten() else { continue };
            let header =
                BufReader::new(file.take(8192)).lines().next().and_then(|line| line.ok()).unwrap_or_default();
            let source = header
                .strip_prefix(HEADER_START)
                .and_then(|rest| rest.rsplit_once(" | original: "))
                .map_or("", |(source, _)| source);
            if unwanted(source, stat.modified) {
                let _ = copy.destroy();
            }
        }
    }
}
