//! Workbooks and delimited text. Cells stay sparse from the reader to the table, so a far-off cell
//! costs no more than a near one.

pub mod calculation;
mod delimited;
mod dialect;
mod excel_binary;
mod exported;
pub(crate) mod number_format;
mod ods;
mod overlay;
pub mod records;
mod rich_text;
mod table;
pub mod totals;
mod value;
mod xlsx;

use jiff::civil::DateTime;

use crate::address::{self, Area, Position};
pub use delimited::write as write_delimited;
pub use dialect::{detect as detect_dialect, is_well_quoted};
use records::Stored;
use table::{Cells, Extent};
pub use value::shown_number;

use crate::look::{self, Look};
use crate::markdown::{Block, Writer, inline};
use crate::{Error, Format, Selection, format, symbols};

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
    controls: Vec<Control>,
    /// What is printed above and below each page, with the word for which.
    margins: Vec<(&'static str, String)>,
    merged: Vec<Area>,
    hidden_rows: Spans,
    hidden_columns: Spans,
    has_drawings: bool,
    has_objects: bool,
    has_unknown_signs: bool,
    /// Kept only for reading it as a table.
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
        let marked = symbols::mark_unknown(text);
        self.has_unknown_signs |= marked.is_some();
        let text = marked.as_deref().unwrap_or(text);
        match &mut self.stored {
            Some(stored) => self.cells.add(at, &stored.add(at, text, number)),
            None => self.cells.add(at, text),
        }
        .then_some(())
    }

    /// Like [`Self::add`], for a cell whose own `look` holds up to its first cue.
    fn add_in_look(&mut self, at: Position, text: &str, number: Option<f64>, look: Look) -> Option<()> {
        if look == Look::default() {
            return self.add(at, text, number);
        }
        // Whoever asks for what is stored needs the letter that makes the sign.
        let look = Look { font: look.font.filter(|_| !self.raw), ..look };
        let (first, runs) = text.split_at(text.find(look::is_cue).unwrap_or(text.len()));
        self.add(at, &format!("{}{runs}", look.apply(first)), number)
    }

    /// Says that a cell stores a date, however it shows it.
    fn add_date(&mut self, at: Position, date: impl FnOnce() -> Option<DateTime>) {
        if let Some(stored) = &mut self.stored {
            stored.add_date(at, date());
        }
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

/// A tick box, list or the like, which floats over the cells.
struct Control {
    at: Option<Position>,
    shown: String,
    /// Of a list: where its entries are, and which is chosen, from 1.
    choice: Option<(Area, u32)>,
}

impl Control {
    fn describe(&self, cells: &Cells) -> String {
        let chosen = self.choice.and_then(|(list, number)| {
            let at = Position { row: list.first.row.saturating_add(number.checked_sub(1)?), ..list.first };
            cells.get(at)
        });
        let place = self.at.map(|at| format!(" over {at}")).unwrap_or_default();
        format!("Form field{place}: {}", chosen.unwrap_or(&self.shown).trim())
    }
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

    fn remove_from<T>(&self, lines: &mut Vec<T>) {
        let mut numbers = 0..;
        lines.retain(|_| {
            let number = numbers.next().unwrap_or_default();
            self.0
                .get(self.0.partition_point(|(_, last)| *last < number))
                .is_none_or(|(first, _)| *first > number)
        });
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
    if let Some(markup) = format::markup(bytes) {
        return Ok(Box::new(exported::open(bytes, markup)?));
    }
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
    if sheet.has_objects {
        out.note("This sheet has embedded files, which are not read.");
    }
    if sheet.has_unknown_signs {
        out.note(symbols::UNKNOWN_NOTE);
    }
    table::write_addressed(&sheet.cells, &extent, out)?;

    let text_boxes = sheet.text_boxes.iter().filter(|text| !text.is_empty() && area == Area::ALL);
    let comments = sheet.comments.iter().filter(|comment| area.contains(comment.at));
    let controls =
        sheet.controls.iter().filter(|control| control.at.map_or(area == Area::ALL, |at| area.contains(at)));
    let margins = sheet.margins.iter().filter(|_| area == Area::ALL);
    let remarks = (controls.map(|control| control.describe(&sheet.cells)))
        .chain(text_boxes.map(|text| format!("Text box: {text}")))
        .chain(margins.map(|(place, text)| format!("Page {place}: {text}")))
        .map(|remark| Block::bullet(&remark))
        .chain(
            comments.map(|comment| Block::comment(&comment.author, &comment.at.to_string(), &comment.text)),
        );
    out.blocks(&remarks.collect::<Vec<_>>());
    Ok(())
}
