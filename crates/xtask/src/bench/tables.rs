//! A grouped total beside pandas, each from its start to its answer.

use std::fmt::Write;
use std::fs;

use anyhow::Result;
use serde_json::json;

use super::data::Words;
use super::report::{Goal, compared, in_turn, timed};
use super::{Bench, peers};
use crate::workspace::Run;

const CSV_ROWS: usize = 1_000_000;
const WORKBOOK_ROWS: usize = 200_000;
const SQL: &str = "SELECT Category, printf('%.2f', SUM(Amount)) FROM t GROUP BY 1 ORDER BY 1";

const TO_WORKBOOK: &str = "
import sys, pandas
pandas.read_csv(sys.argv[1], nrows=int(sys.argv[3]), parse_dates=['Date']).to_excel(sys.argv[2], index=False)";
const TOTAL: &str = "
import sys, pandas
table = (pandas.read_csv if sys.argv[1].endswith('csv') else pandas.read_excel)(sys.argv[1])
for name, total in table.groupby('Category').Amount.sum().items(): print(f'| {name} | {total:.2f} |')";

pub fn run(bench: &Bench) -> Result<()> {
    // Ten times these would be past the limits.
    if bench.scale > 1 {
        return Ok(());
    }
    let python = peers::python_with("pandas", &["pandas", "openpyxl"])?.join("python");
    let (csv, workbook) = (bench.folder.join("bank.csv"), bench.folder.join("bank.xlsx"));
    let (mut words, mut text) = (Words::new(1), String::from("Date,Payee,Category,Reference,Amount\n"));
    for row in 0..CSV_ROWS {
        let (month, day, cents) = (row % 12 + 1, row % 28 + 1, row * 7919 % 200_000);
        let (payee, category) =
            (words.phrase(2), ["Food", "Fuel", "Office", "Rent", "Travel"][row * 31 % 97 % 5]);
        writeln!(
            text,
            "2026-{month:02}-{day:02},{payee},{category},{},-{}.{:02}",
            100_000 + row,
            cents / 100,
            cents % 100
        )?;
    }
    fs::write(&csv, text)?;
    bench
        .at_home(&python)
        .args(["-c", TO_WORKBOOK])
        .args([&csv, &workbook])
        .arg(WORKBOOK_ROWS.to_string())
        .read()?;

    for (file, work, goal) in [
        (csv, "1,000,000 rows of CSV", Goal::Within(2.0)),
        (workbook, "200,000 rows of a workbook", Goal::Beat(5.0)),
    ] {
        let ours = || {
            let ask = || {
                bench
                    .server()?
                    .call("query_tables", json!({ "tables": [{ "path": file, "name": "t" }], "sql": SQL }))
            };
            let (time, (_, reply)) = timed(ask)?;
            Ok((
                time,
                reply.lines().filter(|line| line.starts_with("| ")).skip(1).collect::<Vec<_>>().join("\n"),
            ))
        };
        let theirs =
            || timed(|| Ok(bench.at_home(&python).args(["-c", TOTAL]).arg(&file).read()?.trim().to_owned()));
        compared(&format!("Grouped total of {work}"), "ms", in_turn(3, ours, theirs)?, "pandas", goal);
    }
    Ok(())
}
