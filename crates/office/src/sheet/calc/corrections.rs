//! Rewrites a formula, for the library's eyes only, where it would otherwise differ from Excel or take minutes.

use porchlight_convert::address::{Axis, ROWS};

use super::functions;
use super::snapshot::{Filling, Formula, Shape};
use crate::sheet::formula::{Calls, Kind, tokens};
use crate::xml::Splices;

/// Given whole columns, these mind only the cells in use, but the library goes through all the million.
const IGNORE_EMPTY_ROWS: [&str; 13] = [
    "AVERAGE", "COUNT", "COUNTA", "LARGE", "MATCH", "MAX", "MEDIAN", "MIN", "RANK", "RANK.EQ", "SMALL",
    "SUBTOTAL", "VLOOKUP",
];

/// `last_row` is the last that any sheet uses.
pub fn corrected(formula: &Formula, shape: &Shape, last_row: u32) -> String {
    let (text, mut splices) = (&*formula.plain, Splices::default());
    let takes_single_values =
        shape.filling == Filling::OneCell && !shape.calls.names().any(|name| name == "SUMPRODUCT");
    for call in Calls::of(text).functions {
        for (number, span) in call.arguments.iter().enumerate() {
            let argument = text[span.clone()].trim();
            let only = tokens(argument).next().filter(|token| token.span.len() == argument.len());
            let (before, after) = match (&*call.name, only.map(|token| (token.prefix, token.kind))) {
                (name, Some((prefix, Kind::Cells(cells))))
                    if cells.area().last.row == ROWS - 1 && IGNORE_EMPTY_ROWS.contains(&name) =>
                {
                    let area = cells.area().with_lines(
                        Axis::Rows,
                        cells.area().first.row..=last_row.max(cells.area().first.row),
                    );
                    splices.replace(span.clone(), format!("{prefix}{}:{}", area.first, area.last));
                    continue;
                }
                _ if number > 0 || !takes_single_values => continue,
                // An empty cell finds nothing, not the first empty row.
                ("VLOOKUP" | "HLOOKUP", Some((_, Kind::Cells(_))))
                    if functions::looks_up_exactly(&call, text) =>
                {
                    (format!("IF(ISBLANK({argument}),NA(),"), ")")
                }
                // Excel goes by 15 digits, so 0.29 * 100 is 29, and 2.675 is not a little less.
                ("INT", _) => ("ROUND(".into(), ",11)"),
                ("TEXT", _) => (format!("IF(ISNUMBER({argument}),({argument})*(1+1E-15),"), ")"),
                _ => continue,
            };
            splices.insert(span.start, before);
            splices.insert(span.end, after);
        }
    }
    splices.apply(text).unwrap_or_else(|_| text.to_owned())
}
