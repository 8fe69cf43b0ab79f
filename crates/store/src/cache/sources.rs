//! The documents that the entries are copies of. Identical documents share an entry, and a document has
//! an entry for each part of it that was converted.

use std::time::SystemTime;

use porchlight_api::{CacheListing, CacheOrder, Stretch, Topic};
use porchlight_sandbox::Stat;
use rusqlite::{Connection, Row, params};

use super::{BYTES_PER_TOKEN, Cache, entry, name};
use crate::database::{all, json, run};
use crate::{Result, now};

/// One row for each document: its whole copy, or else the part that was used last.
const DOCUMENTS: &str = "
    SELECT * FROM (
        SELECT s.source, s.name, key, format, part, pages, source_bytes, bytes, cost_ms,
            sum(s.hits) OVER document AS hits, max(s.last_used) OVER document AS last_used,
            row_number() OVER (PARTITION BY s.source ORDER BY part IS NOT NULL, s.last_used DESC) AS place
        FROM sources AS s JOIN entries USING (key) WINDOW document AS (PARTITION BY s.source)
    ) WHERE place = 1";

/// One version of a document.
pub struct Source<'a> {
    /// Its path or web address.
    pub name: &'a str,
    /// The hash of its bytes.
    pub contents: &'a str,
    /// From [`Source::stamp_of`]; empty for a web address.
    pub stamp: String,
}

/// What has become of one entry of one document.
pub struct SourceUse {
    pub key: String,
    pub part: Option<String>,
    pub sent: Vec<Stretch>,
    pub pages_pictured: Vec<u32>,
}

impl<'a> Source<'a> {
    pub(super) fn named(name: &'a str) -> Self {
        Self { name, contents: "", stamp: String::new() }
    }

    /// Changes with a file's contents, but not when it is moved.
    pub fn stamp_of(stat: &Stat) -> String {
        format!(
            "{} {}",
            stat.len,
            stat.modified.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_nanos()
        )
    }
}

/// Gives `source` this entry, and returns the keys of its other versions, which it no longer has.
pub(super) fn link(db: &Connection, key: &str, source: &Source, hits: u64) -> Result<Vec<String>> {
    let Source { name: path, contents, stamp } = source;
    let sql = "DELETE FROM sources WHERE source = ? AND contents != ? RETURNING key";
    let outdated = all(db, sql, [path, contents], |row| row.get(0))?;
    run(
        db,
        "INSERT INTO sources (source, key, name, contents, stamp, hits, last_used) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)
         ON CONFLICT DO UPDATE SET stamp = ?5, hits = hits + ?6, last_used = ?7",
        params![path, key, name(path), contents, stamp, hits, now()],
    )?;
    Ok(outdated)
}

impl Cache {
    /// Counts a use of the entry in place of converting `source`.
    pub fn use_for(&self, key: &str, source: &Source) -> Result<()> {
        let mut connection = self.connection();
        let db = connection.transaction()?;
        run(&db, "UPDATE entries SET hits = hits + 1, last_used = ? WHERE key = ?", params![now(), key])?;
        let outdated = link(&db, key, source, 1)?;
        db.commit()?;
        drop(connection);
        self.remove_unused(&outdated)
    }

    /// Puts the `whole` in the place of its `opening`, which is how the whole begins.
    pub fn supersede(&self, opening: &str, whole: &str) -> Result<()> {
        let sql = "UPDATE OR REPLACE sources SET key = ? WHERE key = ?";
        run(&self.connection(), sql, [whole, opening])?;
        self.remove(&[opening.to_owned()])
    }

    /// Removes those of `keys` that no document has any more.
    pub(super) fn remove_unused(&self, keys: &[String]) -> Result<()> {
        let mut unused = Vec::new();
        for key in keys {
            if !self.connection().prepare_cached("SELECT 1 FROM sources WHERE key = ?")?.exists([key])? {
                unused.push(key.clone());
            }
        }
        self.remove(&unused)
    }

    /// Each document with its stamp, and when it was last used.
    pub fn sources(&self) -> Result<Vec<(String, String, i64)>> {
        let sql = "SELECT source, stamp, max(last_used) FROM sources GROUP BY source";
        all(&self.connection(), sql, [], |row| row.try_into())
    }

    pub fn move_source(&self, from: &str, to: &str) -> Result<()> {
        let sql = "UPDATE OR REPLACE sources SET source = ?, name = ? WHERE source = ?";
        run(&self.connection(), sql, [to, &name(to), from])?;
        self.home.signal(Topic::Cache);
        Ok(())
    }

    /// Removes what is known of every document whose path or address is `unwanted`.
    pub fn remove_sources(&self, unwanted: impl Fn(&str) -> bool) -> Result<()> {
        for locked in self.locked()?.iter().filter(|locked| unwanted(&locked.path)) {
            self.set_locked(&locked.path, false)?;
        }
        self.drop_sources(unwanted)
    }

    /// Removes the copies that were made at this stamp, and not one that has been made anew meanwhile.
    pub fn drop_outdated(&self, source: &str, stamp: &str) -> Result<()> {
        let sql = "DELETE FROM sources WHERE source = ? AND stamp = ? RETURNING key";
        let keys: Vec<String> = all(&self.connection(), sql, [source, stamp], |row| row.get(0))?;
        self.remove_unused(&keys)
    }

    /// Removes only their copies.
    pub fn drop_sources(&self, unwanted: impl Fn(&str) -> bool) -> Result<()> {
        let mut keys = Vec::new();
        for (source, ..) in self.sources()?.iter().filter(|(source, ..)| unwanted(source)) {
            let sql = "DELETE FROM sources WHERE source = ? RETURNING key";
            keys.extend(all(&self.connection(), sql, [source], |row| row.get::<_, String>(0))?);
        }
        self.remove_unused(&keys)
    }

    pub fn list(&self, search: &str, order: CacheOrder, offset: u32, limit: u32) -> Result<CacheListing> {
        let order = match order {
            CacheOrder::Recent => "last_used DESC",
            CacheOrder::Name => "name",
            CacheOrder::Size => "bytes DESC",
            CacheOrder::Hits => "hits DESC",
        };
        let sql = format!("{DOCUMENTS} AND holds_words(source, ?) ORDER BY {order}, source LIMIT ? OFFSET ?");
        let entries = all(&self.connection(), &sql, params![search, limit, offset], entry)?;
        let sql = "SELECT (SELECT count(DISTINCT source) FROM sources), coalesce(sum(bytes), 0),
                   coalesce(sum(hits * cost_ms), 0) FROM entries";
        let (count, bytes, saved_ms) = self.connection().query_row(sql, [], |row| row.try_into())?;
        Ok(CacheListing { entries, count, bytes, tokens: bytes / BYTES_PER_TOKEN, saved_ms })
    }

    pub fn uses_of(&self, source: &str) -> Result<Vec<SourceUse>> {
        uses_of(&self.connection(), source)
    }

    /// Notes that an assistant has had this stretch of the entry.
    pub fn note_sent(&self, source: &str, key: &str, stretch: Stretch) -> Result<()> {
        let connection = self.connection();
        let Some(known) = uses_of(&connection, source)?.into_iter().find(|known| known.key == key) else {
            return Ok(());
        };
        let sent = joined(known.sent.clone(), stretch);
        if sent != known.sent {
            let values = [&serde_json::to_string(&sent)?, source, key];
            run(&connection, "UPDATE sources SET sent = ? WHERE source = ? AND key = ?", values)?;
            self.home.signal(Topic::Cache);
        }
        Ok(())
    }

    /// Notes that an assistant has had this page as a picture.
    pub fn note_pictured(&self, source: &str, page: u32) -> Result<()> {
        let sql = "UPDATE sources SET pictured = json_insert(pictured, '$[#]', ?1)
                   WHERE source = ?2 AND ?1 NOT IN (SELECT value FROM json_each(pictured))";
        run(&self.connection(), sql, params![page, source])?;
        self.home.signal(Topic::Cache);
        Ok(())
    }
}

fn uses_of(db: &Connection, source: &str) -> Result<Vec<SourceUse>> {
    let read = |row: &Row| {
        Ok(SourceUse {
            key: row.get("key")?,
            part: row.get("part")?,
            sent: json(row, "sent")?,
            pages_pictured: json(row, "pictured")?,
        })
    };
    all(
        db,
        "SELECT key, part, sent, pictured FROM sources JOIN entries USING (key) WHERE sources.source = ?",
        [source],
        read,
    )
}

/// In order, with those that touch made one.
fn joined(mut stretches: Vec<Stretch>, new: Stretch) -> Vec<Stretch> {
    stretches.extend((new.start < new.end).then_some(new));
    stretches.sort();
    stretches.dedup_by(|later, earlier| {
        let touches = later.start <= earlier.end;
        if touches {
            earlier.end = earlier.end.max(later.end);
        }
        touches
    });
    stretches
}
