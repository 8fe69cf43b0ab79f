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
    pub snippet: String,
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

    /// One of the candidates, with a snippet around what matches `expression`. The snippet is cut in
    /// a table of that one passage: in the index, each prefix would be looked up in full again.
    pub fn passage(&self, id: i64, expression: &str) -> Result<Option<Match>> {
        run(
            &self.connection,
            &format!("CREATE VIRTUAL TABLE IF NOT EXISTS temp.shown USING {PASSAGES}"),
            [],
        )?;
        run(&self.connection, "DELETE FROM shown", [])?;
        run(&self.connection, "INSERT INTO shown SELECT * FROM passages WHERE rowid = ?", [id])?;
        let sql = "SELECT files.*, shown.*, snippet(shown, 1, ?, ?, '…', 40) AS snippet
                   FROM shown CROSS JOIN files ON files.id = ? WHERE shown MATCH ?";
        let read = |row: &Row| {
            let passage =
                Passage { body: row.get("body")?, place: row.get("place")?, position: row.get("position")? };
            Ok(Match { file: file(row)?, passage, name: row.get("name")?, snippet: row.get("snippet")? })
        };
        let values = params![MARKS[0].to_string(), MARKS[1].to_string(), Self::file_of(id), expression];
        Ok(all(&self.connection, sql, values, read)?.pop())
    }
}
