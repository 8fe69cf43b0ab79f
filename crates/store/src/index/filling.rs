//! Takes in what was read: a whole file, a part of a long one, or why it could not be read.

use porchlight_api::Topic;
use rusqlite::{Connection, Row, params};

use super::{Contents, File, Index, MOST_PASSAGES, PASSAGE_BITS, Passage, State, drop_passages};
use crate::database::{all, name_of, run};
use crate::{Result, now};

/// After each failure that may pass, how many minutes go by until the next try.
const MINUTES_TO_RETRY: [i64; 4] = [0, 10, 60, 24 * 60];

/// Which pages of a long document some contents are. The default is the whole of a file.
#[derive(Clone, Copy, Default)]
pub struct Part {
    /// `None` for the first part.
    pub from: Option<u32>,
    /// Where the next part starts. `None` for the last.
    pub next: Option<u32>,
}

impl Index {
    /// Where to go on with a waiting file, if some of it has been read.
    pub fn next_page(&self, file: &File) -> Result<Option<u32>> {
        let sql = "SELECT next_page FROM files WHERE path = ? AND stamp = ?";
        Ok(all(&self.connection, sql, [&file.path, &file.stamp], |row| row.get(0))?.pop().flatten())
    }

    /// A file that has changed, gone or been read by another process since it was handed out is passed over.
    pub fn fill(&mut self, read: &[Contents]) -> Result<()> {
        self.fill_parts(read.iter().map(|contents| (contents, Part::default())))
    }

    /// A file keeps waiting until its last part is in, but can be found by those before.
    pub fn fill_parts<'a>(&mut self, read: impl Iterator<Item = (&'a Contents, Part)>) -> Result<()> {
        let db = self.connection.transaction()?;
        for (contents, part) in read {
            fill_one(&db, contents, part)?;
        }
        db.commit()?;
        self.home.signal(Topic::Index);
        Ok(())
    }

    /// Keeps what is known of a file, and records why no more can be.
    pub fn give_up(&self, path: &str, state: State) -> Result<()> {
        run(&self.connection, "UPDATE files SET state = ? WHERE path = ?", [&name_of(state)?, path])?;
        self.home.signal(Topic::Index);
        Ok(())
    }

    /// Puts the files whose next try is due back in line.
    pub fn retry_due(&mut self) -> Result<()> {
        if self.next_retry()?.is_none_or(|due| due > now()) {
            return Ok(());
        }
        let db = self.connection.transaction()?;
        let sql = "UPDATE files SET state = 'waiting', lacks = NULL, retry_at = NULL WHERE retry_at <= ? RETURNING id";
        for id in all(&db, sql, [now()], |row| row.get(0))? {
            drop_passages(&db, id)?;
        }
        Ok(db.commit()?)
    }

    pub fn next_retry(&self) -> Result<Option<i64>> {
        let sql = "SELECT min(retry_at) FROM files WHERE retry_at IS NOT NULL";
        Ok(self.connection.prepare_cached(sql)?.query_row([], |row| row.get(0))?)
    }
}

fn fill_one(db: &Connection, Contents { file, state, name, passages }: &Contents, part: Part) -> Result<()> {
    let sql = "SELECT id, lacks, tries FROM files WHERE path = ? AND stamp = ? AND state = 'waiting' AND next_page IS ?";
    let read = |row: &Row| <(i64, Option<String>, usize)>::try_from(row);
    let Some((id, lacked, tries)) = all(db, sql, params![file.path, file.stamp, part.from], read)?.pop()
    else {
        return Ok(());
    };
    // Scans that are yet to be read come before anything else that a later part lacks.
    let keeps_earlier = *state == State::Done
        || matches!(state, State::Picture | State::Illegible) && lacked.as_deref() == Some("scanned");
    let lacks = if keeps_earlier { lacked } else { Some(name_of(state)?) };
    let stored_state = match (part.next, &lacks) {
        (Some(_), _) => "waiting",
        (None, Some(lacks)) => lacks,
        (None, None) => "done",
    };
    let may_pass = matches!(state, State::TimedOut | State::Crashed);
    let retry_at = may_pass.then(|| now() + MINUTES_TO_RETRY[tries.min(MINUTES_TO_RETRY.len() - 1)] * 60_000);
    let sql =
        "UPDATE files SET state = ?, lacks = ?, next_page = ?, retry_at = ?, tries = tries + ? WHERE id = ?";
    run(db, sql, params![stored_state, lacks, part.next, retry_at, may_pass, id])?;

    let (mut first, end) = (id << PASSAGE_BITS, (id << PASSAGE_BITS) + MOST_PASSAGES as i64);
    if part.from.is_some() {
        let sql = "SELECT id + 1 FROM passages WHERE id >= ? AND id < ? ORDER BY id DESC LIMIT 1";
        first = all(db, sql, [first, end], |row| row.get(0))?.pop().unwrap_or(first);
    }
    for (passage, Passage { body, place, position }) in (first..end).zip(passages) {
        let sql = "INSERT INTO passages (id, name, body, place, position) VALUES (?, ?, ?, ?, ?)";
        run(db, sql, params![passage, name, body, place, position])?;
    }
    Ok(())
}
