use porchlight_api::Act;
use porchlight_engine::tables::{Answer, Description, Field, Queried};
use porchlight_engine::{Result, words};
use schemars::JsonSchema;
use serde::Deserialize;

use super::table_source::{Table, named};
use crate::Reply;
use crate::Toolset::Everyday;
use crate::paging::fitting;
use crate::reply::noted;
use crate::tool::{About, Context, Effect, Tool};

const MOST_CELL_BYTES: usize = 2000;
/// Of a result that is saved, which need not be read too.
const MOST_ROWS_OF_SAVED: usize = 50;

/// Total, filter, group or match the tables in spreadsheets, CSV, PDF and Word files on the user's computer,
/// with one SQLite SELECT. Leave out sql first, to see the columns. Titles and total rows are left out, amounts
/// are numbers with exact sums, dates are YYYY-MM-DD, and each row has _file and _row.
/// Example: {"tables":[{"path":"bank.csv","name":"bank"}],"sql":"SELECT Payee, SUM(Amount) FROM bank GROUP BY 1"}
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct QueryTables {
    tables: Vec<Table>,
    sql: Option<String>,
    /// A new .xlsx or .csv file for all the rows
    save_as: Option<String>,
}

impl Tool for QueryTables {
    const ABOUT: About = About { name: "query_tables", effect: Effect::Adds, sets: &[Everyday] };
    const ACT: Act = Act::Total;

    fn run(self, context: &Context) -> Result<Reply> {
        let mut on_files = Vec::new();
        let tables = named(context, self.tables, &mut on_files)?;
        let sql = self.sql.as_deref().filter(|sql| !sql.trim().is_empty());
        let (queried, saved) = context.call.query_tables(&tables, sql, self.save_as.as_deref())?;
        Ok(Reply::text(match queried {
            Queried::Described(tables) => {
                let room = context.room() / tables.len();
                let described: Vec<String> = tables.into_iter().map(|table| described(table, room)).collect();
                noted(
                    described.join("\n\n"),
                    on_files.into_iter().chain([
                        "If headings are in another row, give that table `header_row` (0 for none)."
                            .to_owned(),
                    ]),
                )
            }
            Queried::Answered(mut answer) => {
                answer.notes.splice(..0, on_files);
                let (count, notes) = (words::count(answer.count, "row"), notes(&answer, context.room() / 3));
                if saved.is_some() {
                    answer.rows.truncate(MOST_ROWS_OF_SAVED);
                }
                let (table, shown) =
                    grid(&answer, context.room().saturating_sub(notes.iter().map(String::len).sum()));
                let cut = ((shown as u64) < answer.count).then(|| match saved {
                    Some(_) => format!("Only the first {shown} are shown here."),
                    None => format!("The result is cut: only the first {shown} of {count} are shown. Add LIMIT and OFFSET, group the rows, or use save_as."),
                });
                let title = saved.map_or_else(
                    || format!("{count}."),
                    |path| format!("Saved {count} to {}.", path.display()),
                );
                noted(format!("{title}\n\n{table}"), cut.into_iter().chain(notes))
            }
        }))
    }
}

fn described(table: Description, room: usize) -> String {
    let (files, columns) = (
        words::clipped(&table.files.join("\n"), room / 6),
        words::clipped(&table.columns.join(", "), room / 3),
    );
    let text =
        format!("## {}\n{files}\nColumns: {columns}\n\n{}", table.name, grid(&table.sample, room / 4).0);
    noted(text, notes(&table.sample, room / 4))
}

fn notes(answer: &Answer, room: usize) -> Vec<String> {
    let shown = fitting(answer.notes.iter().map(String::len), room);
    let more = (shown < answer.notes.len()).then(|| {
        format!(
            "There is no room for {} on what was left out or is doubtful. Ask about fewer files to see them.",
            words::count(answer.notes.len() - shown, "more note")
        )
    });
    answer.notes[..shown].iter().cloned().chain(more).collect()
}

/// A Markdown table, and how many rows fit.
fn grid(answer: &Answer, room: usize) -> (String, usize) {
    let line = |cells: &mut dyn Iterator<Item = &str>| {
        let cell = |text| {
            words::clipped(text, MOST_CELL_BYTES)
                .replace('|', "\\|")
                .replace("\r\n", "<br>")
                .replace(['\r', '\n'], "<br>")
        };
        format!("| {} |\n", cells.map(cell).collect::<Vec<_>>().join(" | "))
    };
    let head =
        line(&mut answer.headings.iter().map(String::as_str)) + &"|---".repeat(answer.headings.len()) + "|\n";
    let rows: Vec<String> = answer.rows.iter().map(|row| line(&mut row.iter().map(Field::text))).collect();
    let shown = fitting(rows.iter().map(String::len), room.saturating_sub(head.len()));
    (words::clipped((head + &rows[..shown].concat()).trim_end(), room), shown)
}
