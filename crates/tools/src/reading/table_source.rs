//! The arguments that name one table in one file.

use porchlight_engine::convert::date::Order;
use porchlight_engine::convert::number::Mark;
use porchlight_engine::convert::records::TableRequest;
use porchlight_engine::tables::TableSource;
use porchlight_engine::{Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::selection::selection;

// The unlisted ones are named by the replies that need them.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Table {
    pub path: String,
    /// In the SQL. Files given one name are stacked
    pub name: Option<String>,
    sheet: Option<String>,
    range: Option<String>,
    pages: Option<String>,
    #[schemars(extend("x-unlisted" = true))]
    table: Option<u32>,
    #[schemars(extend("x-unlisted" = true))]
    header_row: Option<u32>,
    #[schemars(extend("x-unlisted" = true))]
    dates: Option<String>,
    #[schemars(extend("x-unlisted" = true))]
    decimal: Option<String>,
}

impl Table {
    pub fn source(self) -> Result<TableSource> {
        let order = |text: String| match text.to_lowercase().chars().next() {
            Some('d') => Ok(Order::DayFirst),
            Some('y') => Ok(Order::YearFirst),
            Some('m') => Ok(Order::MonthFirst),
            _ => Err(Error::invalid(r#"`dates` is "DMY", "MDY" or "YMD"."#)),
        };
        let mark = |text: String| match text.trim() {
            "." | "point" => Ok(Mark::Point),
            "," | "comma" => Ok(Mark::Comma),
            _ => Err(Error::invalid(r#"`decimal` is "." or ","."#)),
        };
        let wanted = TableRequest {
            sheet: self.sheet,
            range: self.range,
            table: self.table,
            header_row: self.header_row,
            dates: self.dates.map(order).transpose()?,
            decimal: self.decimal.map(mark).transpose()?,
        };
        Ok(TableSource {
            path: self.path,
            selection: selection(self.pages.as_deref(), None, None, false)?,
            wanted,
        })
    }
}
