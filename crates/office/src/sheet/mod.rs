//! Edits workbooks.
//!
//! Every edit comes down to cells to write. They wait in [`Sheet::pending`] until something has to read
//! the sheet, and then only the rows that they bear on are parsed. At the end, `stale` takes away the
//! outdated results.

mod add;
mod append;
mod cells;
pub mod formula;
mod grid;
mod guards;
mod replace;
mod rows;
mod stale;
mod styles;
mod tables;
mod write;

use std::collections::BTreeMap;
use std::rc::Rc;

use porchlight_convert::relationship_id;
use roxmltree::Node;

use crate::blocks::Blocks;
use crate::package::Package;
use crate::text::{Prose, Sieve};
use crate::{Cell, Edit, Error, Result, each_edit, xml};
use cells::{Content, Write};
use formula::Input;
use porchlight_convert::address::Position;
use rows::Rows;
use styles::Styles;

struct Book<'p, 'a> {
    package: &'p mut Package<'a>,
    sheets: Vec<Sheet>,
    rows: Blocks<Rows<'p>>,
    /// Comments and drawings, which are only searched.
    prose: Blocks<Prose<'p>>,
    styles: Styles,
    counts_from_1904: bool,
    /// Each cell that was written, with the index of its sheet.
    written: Vec<(usize, Position)>,
    /// The formulas that were written. The sheets they name may be added by a later edit.
    new_formulas: Vec<(Position, String)>,
    /// Side effects that the caller should hear of.
    remarks: Vec<String>,
}

struct Sheet {
    name: String,
    /// `None` for a tab that has no cells, such as a chart.
    part: Option<String>,
    hidden: bool,
    pending: BTreeMap<Position, Write>,
}

pub fn edit(package: &mut Package, edits: &[Edit]) -> Result<Vec<String>> {
    let (sieve, shared) = (Sieve::new(edits), shared_texts(package, edits));
    let shared = shared.as_deref().map_err(Error::clone).and_then(xml::parse);
    let shared_texts = match &shared {
        Ok(table) => Ok(xml::children(table.root_element(), "si").collect()),
        Err(error) => Err(error.clone()),
    };
    let mut book = Book::open(package, Rows { sieve: &sieve, shared_texts })?;
    let mut set: BTreeMap<usize, Vec<Position>> = BTreeMap::new();
    let mut notes = each_edit(edits, |edit| match edit {
        Edit::SetCell { sheet, cell, value } => {
            let (index, at) = book.set_cell(sheet.as_deref(), cell, value)?;
            set.entry(index).or_default().push(at);
            Ok(Vec::new())
        }
        Edit::AppendRows { sheet, rows } => book.append_rows(sheet.as_deref(), rows),
        Edit::AddSheet { name, rows } => book.add_sheet(name, rows),
        Edit::Replace { old, new, all } => book.replace(old, new, *all),
        Edit::InsertParagraph { .. } | Edit::InsertRow { .. } => Err(Error::invalid(
            "`paragraph` and `row` are for Word files. In a workbook, give a cell and its value, or appendRows.",
        )),
    })?;
    (0..book.sheets.len()).try_for_each(|index| book.flush(index))?;
    book.rows.store(book.package);
    book.new_formulas.iter().try_for_each(|(at, formula)| book.check_sheets_in(formula, *at))?;
    for (index, cells) in set {
        let cells = if let [only] = cells[..] { only.to_string() } else { format!("{} cells", cells.len()) };
        notes.push(format!("Set {cells} in “{}”.", book.sheets[index].name));
    }
    book.forget_stale_results()?;
    book.styles.save(book.package)?;
    if !book.package.related_to_main("pivotCacheDefinition").is_empty() {
        book.remarks.push("Pivot tables keep their old figures until they are refreshed in Excel.".into());
    }
    Ok([notes, book.remarks].concat())
}

/// The table of shared texts, or an empty one if no edit reads it.
fn shared_texts(package: &mut Package, edits: &[Edit]) -> Result<Rc<str>> {
    match package.related_to_main("sharedStrings").pop() {
        Some(part) if edits.iter().any(|edit| matches!(edit, Edit::Replace { .. })) => package.text(&part),
        _ => Ok("<sst/>".into()),
    }
}

/// Checks the formulas of a new workbook, and takes away the placeholders that its writer stores as results.
pub fn finish_formulas(bytes: &[u8]) -> Result<Vec<u8>> {
    let (mut package, _) = Package::open(bytes)?;
    let sieve = Sieve::default();
    let book = Book::open(&mut package, Rows { sieve: &sieve, shared_texts: Ok(Rc::default()) })?;
    for (_, part) in book.grids() {
        let text = book.package.text(&part)?;
        for formula in grid::formulas(xml::parse(&text)?.root_element()) {
            book.check_sheets_in(&formula.text, formula.at)?;
        }
        stale::forget_results(book.package, &part, |_| true)?;
    }
    package.save()
}

impl<'p, 'a> Book<'p, 'a> {
    fn open(package: &'p mut Package<'a>, rows: Rows<'p>) -> Result<Self> {
        let (links, grids) = (package.main_links(), package.related_to_main("worksheet"));
        let sheet = |tab: Node| Sheet {
            name: tab.attribute("name").unwrap_or_default().to_owned(),
            part: relationship_id(tab)
                .and_then(|id| links.get(id))
                .filter(|part| grids.contains(part))
                .cloned(),
            hidden: tab.attribute("state").is_some_and(|state| state != "visible"),
            pending: BTreeMap::new(),
        };
        let (sheets, counts_from_1904) = package.read(&package.main.clone(), |root| {
            let has_password = |sharing: Node| {
                sharing.has_attribute("hashValue") || sharing.has_attribute("reservationPassword")
            };
            if xml::child(root, "fileSharing").is_some_and(has_password) {
                return Err(Error::protected("This workbook"));
            }
            let tabs = xml::child(root, "sheets").ok_or_else(Error::damaged)?;
            let from_1904 =
                xml::child(root, "workbookPr").is_some_and(|settings| xml::is_on(settings, "date1904"));
            Ok((xml::children(tabs, "sheet").map(sheet).collect(), from_1904))
        })?;
        let styles = Styles::read(package)?;
        Ok(Self {
            package,
            sheets,
            prose: Blocks::new(Prose(rows.sieve)),
            rows: Blocks::new(rows),
            styles,
            counts_from_1904,
            written: Vec::new(),
            new_formulas: Vec::new(),
            remarks: Vec::new(),
        })
    }

    /// The index and part of each sheet that has cells.
    fn grids(&self) -> Vec<(usize, String)> {
        self.sheets
            .iter()
            .enumerate()
            .filter_map(|(index, sheet)| Some((index, sheet.part.clone()?)))
            .collect()
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        let name = name.trim().to_lowercase();
        self.sheets.iter().position(|sheet| sheet.name.trim().to_lowercase() == name)
    }

    fn choose(&self, wanted: Option<&str>) -> Result<(usize, String)> {
        let mut grids = self.grids();
        let problem = match wanted.filter(|name| !name.trim().is_empty()).map(|name| self.index_of(name)) {
            Some(named) => {
                grids.retain(|(index, _)| Some(*index) == named);
                "There is no sheet of that name. Give one of the workbook's sheets, or use addSheet."
            }
            None => {
                grids.retain(|(index, _)| !self.sheets[*index].hidden);
                "This workbook has several sheets. Say which one with `sheet`."
            }
        };
        let only = grids.pop().filter(|_| grids.is_empty());
        only.ok_or_else(|| self.no_such_sheet(problem))
    }

    /// Excel takes a sheet that it does not find for another file, and asks for it.
    fn check_sheets_in(&self, formula: &str, at: Position) -> Result<()> {
        let is_unknown = |input: &Input| match input {
            Input::Cells { sheet: Some(span), .. } => {
                span.split(':').any(|name| self.index_of(name).is_none())
            }
            _ => false,
        };
        if formula::inputs(formula).iter().any(is_unknown) {
            return Err(self.no_such_sheet(&format!(
                "The formula for {at} names a sheet that is not there. Use one of the workbook's sheets."
            )));
        }
        Ok(())
    }

    fn no_such_sheet(&self, message: &str) -> Error {
        let names: Vec<String> =
            self.grids().iter().map(|(index, _)| format!("“{}”", self.sheets[*index].name)).collect();
        Error::invalid(message).with_excerpt(format!("Sheets: {}", names.join(", ")))
    }

    fn set_cell(&mut self, sheet: Option<&str>, cell: &str, value: &Cell) -> Result<(usize, Position)> {
        let (sheet, cell) = match cell.rsplit_once('!') {
            Some((own, cell)) => (Some(own.trim().trim_matches('\'').replace("''", "'")), cell),
            None => (sheet.map(str::to_owned), cell),
        };
        let (index, _) = self.choose(sheet.as_deref())?;
        let at = Position::from_reference(cell.trim()).ok_or_else(|| {
            Error::invalid("`cell` is not the address of one cell. Write it like B7, up to XFD1048576.")
        })?;
        self.sheets[index].pending.insert(at, Write::new(Content::of(value, at)?));
        Ok((index, at))
    }
}
