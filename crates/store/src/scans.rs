//! The text that was recognised on each page, kept by its file's contents so that no page is read twice.

use std::collections::BTreeMap;

use rusqlite::{Connection, params};

use crate::database::{self, all, run};
use crate::{Home, Result, now};

const FOLDER: &str = "scans-1";
const SCHEMA: &str = "
    CREATE TABLE pages (contents TEXT NOT NULL, page INTEGER NOT NULL, scan TEXT NOT NULL, PRIMARY KEY (contents, page));
    CREATE TABLE holders (path TEXT PRIMARY KEY, contents TEXT NOT NULL, used INTEGER NOT NULL);
";

pub struct Scans(Connection);

impl Scans {
    /// A damaged one is thrown away.
    pub fn open(home: &Home) -> Result<Self> {
        let open = || database::open(home, &home.folder(FOLDER)?.join("scans.db"), &[SCHEMA]);
        let connection = open().or_else(|error| {
            if error.is_damage() { home.discard(FOLDER).and_then(|()| open()) } else { Err(error) }
        })?;
        connection.execute_batch("PRAGMA secure_delete = on")?;
        Ok(Self(connection))
    }

    /// By their numbers. Notes that the file at `path` has these contents.
    pub fn pages(&self, contents: &str, path: &str) -> Result<BTreeMap<u32, String>> {
        run(&self.0, "INSERT OR REPLACE INTO holders VALUES (?, ?, ?)", params![path, contents, now()])?;
        let sql = "SELECT page, scan FROM pages WHERE contents = ?";
        Ok(all(&self.0, sql, [contents], |row| row.try_into())?.into_iter().collect())
    }

    /// Unless every file with these contents has been forgotten meanwhile.
    pub fn keep(&self, contents: &str, page: u32, scan: &str) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO pages SELECT ?1, ?2, ?3 WHERE EXISTS (SELECT 1 FROM holders WHERE contents = ?1)";
        run(&self.0, sql, params![contents, page, scan]).map(drop)
    }

    pub fn knows(&self, path: &str) -> Result<bool> {
        Ok(self.0.prepare_cached("SELECT 1 FROM holders WHERE path = ?")?.exists([path])?)
    }

    /// Leaves no trace of the files that are `unwanted`, by their path and when they were last read. Returns their paths.
    pub fn forget(&mut self, unwanted: impl Fn(&str, i64) -> bool) -> Result<Vec<String>> {
        let db = self.0.transaction()?;
        let holders: Vec<(String, i64)> =
            all(&db, "SELECT path, used FROM holders", [], |row| row.try_into())?;
        let paths: Vec<String> =
            holders.into_iter().filter(|(path, used)| unwanted(path, *used)).map(|(path, _)| path).collect();
        paths.iter().try_for_each(|path| run(&db, "DELETE FROM holders WHERE path = ?", [path]).map(drop))?;
        run(&db, "DELETE FROM pages WHERE contents NOT IN (SELECT contents FROM holders)", [])?;
        db.commit()?;
        self.0.execute_batch("PRAGMA wal_checkpoint(truncate)")?;
        Ok(paths)
    }
}
