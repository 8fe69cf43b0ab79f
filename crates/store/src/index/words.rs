//! Keeps the index of words in step with the passages, from which it can always be rebuilt.
//!
//! Each passage that is added or dropped is a row of `changes`. The words carry the label of the last change that
//! they have taken in, and that row is kept: words whose label is in no row belong to some other database.

use std::path::PathBuf;
use std::time::Duration;

use porchlight_search::{self as search, Snapshot, WordIndex};

use super::{Asked, FOLDER, Filter, Index, Match, Ranked};
use crate::database::{all, run};
use crate::{Error, Result};

const LOCK: &str = "index-words";
const CHANGES_PER_WRITE: usize = 1500;
const BETWEEN_LOOKS: Duration = Duration::from_millis(10);
/// A segment is rewritten once this share of it has been dropped.
const MOST_WASTE: f32 = 0.5;

impl Index {
    /// Every passage that matches. With `false` if `go_on` ended the wait for the latest changes.
    pub fn rank(&self, asked: &Asked, filter: &Filter, go_on: &dyn Fn() -> bool) -> Result<(Ranked, bool)> {
        self.healing(|| {
            let (last, kept) = (self.last_turn()?, Snapshot::of(&self.words_folder()?));
            if let Ok(words) = kept
                && self.turn_labelled(&words.label)? >= Some(last)
            {
                return Ok((words.rank(asked, filter)?, true));
            }
            Snapshot::let_go();
            let is_current = self.catch_up_words(1, go_on)?;
            if self.words()?.is_none() {
                return Ok((Ranked::default(), false));
            }
            Ok((Snapshot::of(&self.words_folder()?)?.rank(asked, filter)?, is_current))
        })
    }

    /// Takes in the changes so far, while there are `least` of them. `false` if `go_on` stopped it.
    pub fn take_in_words(&self, least: i64, go_on: &dyn Fn() -> bool) -> Result<bool> {
        self.healing(|| self.catch_up_words(least, go_on))
    }

    /// Reads all of the words, and starts them anew if they are damaged.
    pub fn check_words(&self) -> Result<()> {
        let _lock = self.home.lock(LOCK)?;
        if self.words()?.is_some_and(|(words, _)| words.is_whole()) {
            Ok(())
        } else {
            self.start_words_anew()
        }
    }

    pub(super) fn purge_words(&self) -> Result<()> {
        Snapshot::let_go();
        self.healing(|| {
            self.catch_up_words(1, &|| true)?;
            let _lock = self.home.lock(LOCK)?;
            Ok(WordIndex::open(&self.words_folder()?)?.purge(0.0)?)
        })
    }

    fn healing<T>(&self, work: impl Fn() -> Result<T>) -> Result<T> {
        match work() {
            Err(Error::Words(search::Error::Damaged(_))) => self.check_words().and_then(|()| work()),
            finished => finished,
        }
    }

    fn catch_up_words(&self, least: i64, go_on: &dyn Fn() -> bool) -> Result<bool> {
        // Not those that others add meanwhile, which might never end.
        let mut wanted = self.last_turn()?;
        while self.words()?.is_none_or(|(_, turn)| wanted - turn >= least) {
            if !go_on() {
                return Ok(false);
            }
            let Some(_lock) = self.home.try_lock(LOCK)? else {
                std::thread::sleep(BETWEEN_LOOKS);
                continue;
            };
            match self.words()? {
                Some((words, turn)) => match self.write_words(&words, turn) {
                    // A child that is just being spawned can share the last writer's lock.
                    Err(error @ Error::Words(_)) if error.is_busy() => std::thread::sleep(BETWEEN_LOOKS),
                    written => written?,
                },
                None => {
                    self.start_words_anew()?;
                    wanted = self.last_turn()?;
                }
            }
        }
        Ok(true)
    }

    /// With the turn of the last change that they have taken in. `None` if there are none that can be used.
    fn words(&self) -> Result<Option<(WordIndex, i64)>> {
        let labelled = |words: WordIndex| Ok((words.label()?, words));
        let (label, words) = match WordIndex::open(&self.words_folder()?).and_then(labelled) {
            Err(search::Error::Damaged(_)) => return Ok(None),
            opened => opened?,
        };
        Ok(self.turn_labelled(&label)?.map(|turn| (words, turn)))
    }

    fn turn_labelled(&self, label: &str) -> Result<Option<i64>> {
        let (turn, mark) = label.split_once(' ').unwrap_or_default();
        let sql = "SELECT turn FROM changes WHERE turn = ? AND mark = ?";
        Ok(all(&self.connection, sql, [turn, mark], |row| row.get(0))?.pop())
    }

    fn last_turn(&self) -> Result<i64> {
        Ok(self.connection.query_row("SELECT ifnull(max(turn), 0) FROM changes", [], |row| row.get(0))?)
    }

    fn start_words_anew(&self) -> Result<()> {
        Snapshot::let_go();
        // On Windows the files cannot go while a search in another process keeps them.
        self.home.discard(&words_name()).or_else(|_| {
            std::thread::sleep(Snapshot::KEPT_FOR);
            self.home.discard(&words_name())
        })?;
        // The first change is of no passage, so that empty words have a label too.
        let db = self.connection.unchecked_transaction()?;
        run(&db, "INSERT INTO changes (passage) VALUES (0)", [])?;
        let first = db.last_insert_rowid();
        run(&db, "INSERT INTO changes (passage) SELECT id FROM passages", [])?;
        db.commit()?;
        self.commit_words(WordIndex::create(&self.words_folder()?)?.writer()?, first)
    }

    fn write_words(&self, words: &WordIndex, after: i64) -> Result<()> {
        let sql = "SELECT turn, passage FROM changes WHERE turn > ? ORDER BY turn LIMIT ?";
        let changes: Vec<(i64, i64)> =
            all(&self.connection, sql, (after, CHANGES_PER_WRITE), |row| row.try_into())?;
        let Some(&(last, _)) = changes.last() else { return Ok(()) };
        let writer = words.writer()?;
        for (_, id) in changes {
            writer.remove(id);
            if let Some(Match { file, passage, name }) = self.passage(id)? {
                let (path, extension, modified) = (file.path.as_ref(), &*file.extension, file.modified);
                writer.add(&search::Passage {
                    id,
                    path,
                    extension,
                    modified,
                    name: &name,
                    body: &passage.body,
                })?;
            }
        }
        self.commit_words(writer, last)?;
        Ok(words.purge(MOST_WASTE)?)
    }

    fn commit_words(&self, writer: search::Writer, turn: i64) -> Result<()> {
        let sql = "SELECT turn || ' ' || mark FROM changes WHERE turn = ?";
        let label: String = self.connection.query_row(sql, [turn], |row| row.get(0))?;
        writer.commit(&label)?;
        // A search that has just read an earlier label must still find its row.
        run(&self.connection, "DELETE FROM changes WHERE turn < ?", [turn - CHANGES_PER_WRITE as i64])
            .map(drop)
    }

    fn words_folder(&self) -> Result<PathBuf> {
        self.home.folder(&words_name())
    }
}

fn words_name() -> String {
    format!("{FOLDER}/words")
}
