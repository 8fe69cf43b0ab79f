//! Finds the passages that match a query, and cuts their snippets.

use rusqlite::types::Value;
use rusqlite::{Row, params, params_from_iter};

use super::{File, Filter, Index, PASSAGE_BITS, PASSAGES, Passage, file};
use crate::Result;
use crate::database::{all, run};

/// Around each matching word of a snippet.
pub const MARKS: [char; 2] = ['\u{2}', '\u{3}'];
/// A word in this many passages is as common as any, and counting stops.
const COMMON: usize = 5000;

/// A query in FTS5's syntax.
pub struct Expression {
    pub text: String,
    /// The phrases that `text` ends with, if they should count for less the commoner they are.
    pub weighed: Vec<String>,
}

pub struct Match {
    pub file: File,
    pub passage: Passage,
    pub name: String,
}

impl Index {
    /// The passages that match, with their scores: higher is better. Scoring is what takes the
    /// time, so it stops at the `most` that were indexed last.
    pub fn candidates(
        &self,
        expression: &Expression,
        filter: &Filter,
        most: usize,
    ) -> Result<Vec<(i64, f64)>> {
        let holders = expression.weighed.iter().map(|phrase| self.holders(phrase).map(Value::from));
        let mut values = holders.collect::<Result<Vec<_>>>()?;
        let (counts, (wanted, filter_values)) = (", ?".repeat(values.len()), filter.sql());
        values.push(expression.text.clone().into());
        values.extend(filter_values);
        let sql = format!(
            "SELECT passages.rowid, relevance(passages{counts})
             FROM passages CROSS JOIN files ON files.id = passages.rowid >> {PASSAGE_BITS}
             WHERE passages MATCH ? AND {wanted} ORDER BY passages.rowid DESC LIMIT {most}"
        );
        all(&self.connection, &sql, params_from_iter(values), |row| row.try_into())
    }

    fn holders(&self, phrase: &str) -> Result<i64> {
        let sql = "SELECT count(*) FROM (SELECT 1 FROM passages WHERE passages MATCH ? LIMIT ?)";
        Ok(self.connection.prepare_cached(sql)?.query_row(params![phrase, COMMON], |row| row.get(0))?)
    }

    pub fn file_of(passage: i64) -> i64 {
        passage >> PASSAGE_BITS
    }

    /// One of the candidates, unless it has gone since.
    pub fn passage(&self, id: i64) -> Result<Option<Match>> {
        let sql = "SELECT * FROM passages CROSS JOIN files ON files.id = ? WHERE passages.rowid = ?";
        let read = |row: &Row| {
            let passage =
                Passage { body: row.get("body")?, place: row.get("place")?, position: row.get("position")? };
            Ok(Match { file: file(row)?, passage, name: row.get("name")? })
        };
        Ok(all(&self.connection, sql, [Self::file_of(id), id], read)?.pop())
    }

    /// The words around what matches any of `expressions`. They are cut in a table of that one
    /// passage, which is quicker than going through the index again.
    pub fn snippet(&self, found: &Match, expressions: &[Expression]) -> Result<Option<String>> {
        let db = &self.connection;
        run(db, &format!("CREATE VIRTUAL TABLE IF NOT EXISTS temp.shown USING {PASSAGES}"), [])?;
        run(
            db,
            "REPLACE INTO shown (rowid, name, body) VALUES (1, ?, ?)",
            [&found.name, &found.passage.body],
        )?;
        let any: Vec<_> = expressions.iter().map(|expression| format!("({})", expression.text)).collect();
        let sql = "SELECT snippet(shown, 1, ?, ?, '…', 40) FROM shown WHERE shown MATCH ?";
        Ok(all(db, sql, [MARKS[0].into(), MARKS[1].into(), any.join(" OR ")], |row| row.get(0))?.pop())
    }
}
