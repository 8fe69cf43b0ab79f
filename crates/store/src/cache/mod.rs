//! Converted documents: a Markdown file for each content, and an index of them. All of it can be rebuilt.

mod sources;

use std::fs::{self, File};
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use porchlight_api::{CacheEntry, LockedDocument, Topic};
use rusqlite::{Connection, Row, params};

pub use sources::{Source, SourceUse};

use crate::database::{self, all, run};
use crate::error::At;
use crate::{Home, Result, now};

const MIGRATIONS: &[&str] = &["
    CREATE TABLE entries (
        key TEXT PRIMARY KEY, source TEXT NOT NULL, name TEXT NOT NULL, format TEXT NOT NULL, part TEXT, pages INTEGER,
        source_bytes INTEGER NOT NULL, bytes INTEGER NOT NULL, hits INTEGER NOT NULL, cost_ms INTEGER NOT NULL,
        last_used INTEGER NOT NULL, summary TEXT NOT NULL
    );
    CREATE INDEX entries_by_use ON entries (last_used, bytes);
    CREATE TABLE locked (path TEXT PRIMARY KEY, time INTEGER NOT NULL);
", "
    CREATE TABLE sources (
        source TEXT NOT NULL, key TEXT NOT NULL, name TEXT NOT NULL, contents TEXT NOT NULL, stamp TEXT NOT NULL,
        hits INTEGER NOT NULL, last_used INTEGER NOT NULL, sent TEXT NOT NULL DEFAULT '[]',
        pictured TEXT NOT NULL DEFAULT '[]', PRIMARY KEY (source, key)
    );
    CREATE INDEX sources_by_key ON sources (key);
    INSERT INTO sources (source, key, name, contents, stamp, hits, last_used)
        SELECT source, key, name, '', '', hits, last_used FROM entries;
"];

const BYTES_PER_TOKEN: u64 = 4;

pub struct Cache {
    home: Home,
    connection: Mutex<Connection>,
}

pub struct NewEntry<'a> {
    /// Hexadecimal, since it names a file.
    pub key: &'a str,
    pub source: &'a str,
    pub format: &'a str,
    pub part: Option<&'a str>,
    pub pages: Option<u32>,
    pub source_bytes: u64,
    pub cost_ms: u64,
    /// Whatever else the converter said, handed back as it is.
    pub summary: &'a str,
}

pub struct Cached {
    pub entry: CacheEntry,
    pub summary: String,
    /// Stays readable even if the entry is evicted.
    pub markdown: File,
}

impl Cache {
    pub fn open(home: &Home) -> Result<Self> {
        let open = || database::open(home, &home.folder("cache")?.join("index.db"), MIGRATIONS);
        let connection = open().or_else(|error| {
            if error.is_damage() { home.discard("cache").and_then(|()| open()) } else { Err(error) }
        })?;
        Ok(Self { home: home.clone(), connection: Mutex::new(connection) })
    }

    fn connection(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn file(&self, key: &str) -> PathBuf {
        self.home.path().join("cache").join(key).with_extension("md")
    }

    /// The entry, unless its file is gone or cut short.
    pub fn get(&self, key: &str) -> Result<Option<Cached>> {
        let read = |row: &Row| Ok((entry(row)?, row.get("summary")?));
        let found = all(&self.connection(), "SELECT * FROM entries WHERE key = ?", [key], read)?.pop();
        Ok(found.and_then(|(entry, summary)| {
            let markdown = File::open(self.file(key)).ok()?;
            (markdown.metadata().ok()?.len() == entry.bytes).then_some(Cached { entry, summary, markdown })
        }))
    }

    /// Counts a use of the entry in place of converting `source`.
    pub fn count_hit(&self, key: &str, source: &str) -> Result<()> {
        self.use_for(key, &Source::named(source))
    }

    /// Adds an entry, then makes the cache fit `limit`.
    pub fn insert(&self, new: &NewEntry, markdown: &[u8], limit: u64) -> Result<Cached> {
        self.insert_for(new, &Source::named(new.source), markdown, limit)
    }

    /// Like `insert`, for a document whose earlier versions should go.
    pub fn insert_for(
        &self,
        new: &NewEntry,
        document: &Source,
        markdown: &[u8],
        limit: u64,
    ) -> Result<Cached> {
        let path = self.file(new.key);
        let (mut file, draft) =
            tempfile::NamedTempFile::new_in(self.home.folder("cache")?).at(&path)?.into_parts();
        file.write_all(markdown)
            .and_then(|()| file.rewind())
            .and_then(|()| porchlight_sandbox::retry_rename(|| fs::rename(&draft, &path)))
            .at(&path)?;
        let NewEntry { key, source, format, part, pages, source_bytes, cost_ms, summary } = new;
        let mut connection = self.connection();
        let db = connection.transaction()?;
        let entry = db.query_row(
            "INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0, ?, ?, ?) RETURNING *",
            params![
                key,
                source,
                name(source),
                format,
                part,
                pages,
                source_bytes,
                markdown.len(),
                cost_ms,
                now(),
                summary
            ],
            entry,
        )?;
        let outdated = sources::link(&db, key, document, 0)?;
        db.commit()?;
        drop(connection);
        self.remove_unused(&outdated)?;
        self.shrink_to(limit)?;
        Ok(Cached { entry, summary: (*summary).to_owned(), markdown: file })
    }

    /// Removes any entry that is too large by itself, then the least recently used until the rest fit.
    pub fn shrink_to(&self, limit: u64) -> Result<()> {
        let sql = "SELECT key FROM (SELECT key, bytes, sum(iif(bytes > ?1, 0, bytes))
                   OVER (ORDER BY last_used DESC, rowid DESC) AS total FROM entries) WHERE max(bytes, total) > ?1";
        let keys = if self.bytes()? > limit {
            all(&self.connection(), sql, [limit], |row| row.get(0))?
        } else {
            Vec::new()
        };
        self.remove(&keys)
    }

    fn bytes(&self) -> Result<u64> {
        Ok(self
            .connection()
            .query_row("SELECT coalesce(sum(bytes), 0) FROM entries", [], |row| row.get(0))?)
    }

    pub fn remove(&self, keys: &[String]) -> Result<()> {
        for key in keys {
            run(&self.connection(), "DELETE FROM sources WHERE key = ?", [key])?;
            // Only a key that is in the index is known to be a safe file name.
            if run(&self.connection(), "DELETE FROM entries WHERE key = ?", [key])? > 0 {
                let _ = fs::remove_file(self.file(key));
            }
        }
        self.home.signal(Topic::Cache);
        Ok(())
    }

    /// Notes that a document waits for its password, or no longer does.
    pub fn set_locked(&self, path: &str, locked: bool) -> Result<()> {
        if locked {
            run(&self.connection(), "INSERT OR REPLACE INTO locked VALUES (?, ?)", params![path, now()])?;
        } else {
            run(&self.connection(), "DELETE FROM locked WHERE path = ?", [path])?;
        }
        self.home.signal(Topic::Cache);
        Ok(())
    }

    pub fn locked(&self) -> Result<Vec<LockedDocument>> {
        let read = |row: &Row| Ok(LockedDocument { path: row.get("path")?, time: row.get("time")? });
        all(&self.connection(), "SELECT * FROM locked ORDER BY time DESC", [], read)
    }
}

/// What the list is sorted by.
fn name(source: &str) -> String {
    Path::new(source).file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn entry(row: &Row) -> rusqlite::Result<CacheEntry> {
    let (bytes, hits): (u64, u64) = (row.get("bytes")?, row.get("hits")?);
    Ok(CacheEntry {
        key: row.get("key")?,
        source: row.get("source")?,
        format: row.get("format")?,
        part: row.get("part")?,
        pages: row.get("pages")?,
        source_bytes: row.get("source_bytes")?,
        bytes,
        tokens: bytes / BYTES_PER_TOKEN,
        hits,
        saved_ms: hits * row.get::<_, u64>("cost_ms")?,
        last_used: row.get("last_used")?,
    })
}
