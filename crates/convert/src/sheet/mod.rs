//! Workbooks and delimited text. Cells stay sparse from the reader to the table, so a far-off cell
//! costs no more than a near one.

mod delimited;
mod dialect;
mod excel_binary;
mod ods;
mod table;
pub mod totals;
mod value;
mod xlsx;

use crate::address::{self, Area, Position};
pub use delimited::write as write_delimited;
pub use dialect::{detect as detect_dialect, is_well_quoted};
use table::{Cells, Extent};
use totals::Stored;

use crate::markdown::{Block, Writer, inline};
use crate::{Error, Format, Selection};

/// How many hidden stretches of rows or columns are named.
const MAX_HIDDEN_NAMED: usize = 10;

#[derive(Clone)]
struct Tab {
    name: String,
    hidden: bool,
}

trait Workbook {
    fn tabs(&self) -> Vec<Tab>;

    /// Fills `sheet` from the tab at `index`. `None` means that it broke off.
    fn read(&mut self, index: usize, sheet: &mut Sheet) -> Option<()>;
}

/// What is wanted of one sheet, and what was found.
#[derive(Default)]
struct Sheet {
    raw: bool,
    cells: Cells,
    comments: Vec<Comment>,
    text_boxes: Vec<String>,
    hidden_rows: Spans,
    hidden_columns: Spans,
    has_drawings: bool,
    /// Kept only for totalling.
    stored: Option<Stored>,
    has_missing_results: bool,
    has_stale_results: bool,
}

/// What a workbook holds as a formula's result.
#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Current,
    /// The workbook asks to be calculated again when it is opened.
    Stale,
    Missing,
}

impl Sheet {
    /// Adds a cell that shows `text` and stores `number`. `None` once the sheet can hold no more.
    fn add(&mut self, at: Position, text: &str, number: Option<f64>) -> Option<()> {
        if let Some((stored, number)) = self.stored.as_mut().zip(number) {
            stored.numbers.push((at, number));
        }
        self.cells.add(at, text).then_some(())
    }

    /// Shows a cell's formula in its place, if it was asked for or the result cannot be trusted.
    fn add_formula(&mut self, at: Position, formula: &str, result: &str, outcome: Outcome) -> Option<()> {
        if let Some(stored) = &mut self.stored {
            stored.add_formula(at, formula, outcome);
        }
        self.has_missing_results |= outcome == Outcome::Missing;
        self.has_stale_results |= outcome == Outcome::Stale;
        let text = match outcome {
            Outcome::Missing => format!("={formula}"),
            Outcome::Stale if self.stored.is_none() => format!("={formula} (was {result})"),
            Outcome::Current if self.raw => format!("={formula} → {result}"),
            _ => return Some(()),
        };
        self.add(at, &text, None)
    }

    fn wants_formulas(&self) -> bool {
        self.raw || self.stored.is_some()
    }
}

struct Comment {
    at: Position,
    author: String,
    text: String,
}

/// Inclusive stretches of rows or columns.
#[derive(Default)]
struct Spans(Vec<(u32, u32)>);

impl Spans {
    fn add(&mut self, first: u32, last: u32) {
        match self.0.last_mut() {
            Some((_, end)) if end.saturating_add(1) == first => *end = last,
            _ => self.0.push((first, last)),
        }
    }

    /// Names those up to `limit`, like "rows 4-6, 9".
    fn describe(&self, noun: &str, limit: u32, name: impl Fn(u32) -> String) -> Option<String> {
        let spans = self.0.iter().filter(|(first, _)| *first < limit).map(|&(first, last)| {
            if first == last { name(first) } else { format!("{}-{}", name(first), name(last.min(limit - 1))) }
        });
        let mut names: Vec<String> = spans.take(MAX_HIDDEN_NAMED + 1).collect();
        if let Some(last) = names.get_mut(MAX_HIDDEN_NAMED) {
            *last = "and more".into();
        }
        (!names.is_empty()).then(|| format!("{noun} {}", names.join(", ")))
    }
}

pub fn write_workbook(
    bytes: &[u8],
    format: Format,
    selection: &Selection,
    out: &mut Writer,
) -> Result<(), Error> {
    let mut workbook = open(bytes, format)?;
    let tabs = workbook.tabs();
    if let Selection::Cells { sheet, range, raw } = selection {
        let index = choose(&tabs, sheet.as_deref())?;
        return write_sheet(&mut *workbook, index, &tabs[index], Area::parse(range.as_deref())?, *raw, out);
    }
    for (index, tab) in tabs.iter().enumerate() {
        if tab.hidden {
            out.sheet(&tab.name, None, true);
            out.note("This sheet is hidden and was left out. Ask for it by name to read it.");
        } else {
            write_sheet(&mut *workbook, index, tab, Area::ALL, false, out)?;
        }
    }
    Ok(())
}

fn open(bytes: &[u8], format: Format) -> Result<Box<dyn Workbook + '_>, Error> {
    Ok(match format {
        Format::Xls => Box::new(excel_binary::Xls::open(bytes)?),
        Format::Xlsb => Box::new(excel_binary::Xlsb::open(bytes)?),
        Format::Ods => Box::new(ods::Ods::open(bytes)?),
        _ => Box::new(xlsx::Xlsx::open(bytes)?),
    })
}

fn sheet_names<'a>(tabs: impl Iterator<Item = &'a Tab>) -> String {
    let names: Vec<String> = tabs.map(|tab| format!("“{}”", tab.name)).collect();
    inline::shorten(&names.join(", "), 1000)
}

fn choose(tabs: &[Tab], wanted: Option<&str>) -> Result<usize, Error> {
    let found = match wanted.map(str::trim).filter(|wanted| !wanted.is_empty()) {
        None => tabs.iter().position(|tab| !tab.hidden),
        Some(wanted) => tabs
            .iter()
            .position(|tab| tab.name.trim().to_lowercase() == wanted.to_lowercase())
            .or_else(|| wanted.parse::<usize>().ok()?.checked_sub(1).filter(|index| *index < tabs.len())),
    };
    found.ok_or_else(|| {
        let names = sheet_names(tabs.iter());
        Error::bad_selection(format!(
            "There is no sheet “{}”. Choose from {names}.",
            wanted.unwrap_or_default()
        ))
    })
}

fn write_sheet(
    workbook: &mut dyn Workbook,
    index: usize,
    tab: &Tab,
    area: Area,
    raw: bool,
    out: &mut Writer,
) -> Result<(), Error> {
    let mut sheet = Sheet { raw, ..Sheet::default() };
    let intact = workbook.read(index, &mut sheet).is_some();
    sheet.cells.finish()?;
    let extent = Extent::of(&sheet.cells, area);
    let (rows, columns) = extent.size;
    out.sheet(&tab.name, Some(extent.size), true);

    if !intact {
        out.blocks(&[Block::possibly_incomplete()]);
    }
    if tab.hidden {
        out.note("This sheet is hidden in the workbook.");
    }
    let hidden_rows = sheet.hidden_rows.describe("rows", rows, |row| (row + 1).to_string());
    let hidden_columns = sheet.hidden_columns.describe("columns", columns, address::column_name);
    let hidden: Vec<String> = hidden_rows.into_iter().chain(hidden_columns).collect();
    if !hidden.is_empty() {
        out.note(format!("Hidden in the workbook but shown here: {}.", hidden.join("; ")));
    }
    if sheet.has_stale_results {
        out.note("This workbook will be recalculated when it is next opened, so its saved results may be out of date. Each formula is shown with what its result was.");
    }
    if sheet.has_missing_results {
        out.note("Some formulas were saved without their results, so the formulas are shown.");
    }
    if sheet.has_drawings {
        out.note("This sheet has charts or pictures, which are not shown.");
    }
    table::write_addressed(&sheet.cells, &extent, out)?;

    let text_boxes = sheet.text_boxes.iter().filter(|text| !text.is_empty() && area == Area::ALL);
    let comments = sheet.comments.iter().filter(|comment| area.contains(comment.at));
    let remarks = text_boxes.map(|text| Block::bullet(&format!("Text box: {text}"))).chain(
        comments.map(|comment| Block::comment(&comment.author, &comment.at.to_string(), &comment.text)),
    );
    out.blocks(&remarks.collect::<Vec<_>>());
    Ok(())
}
