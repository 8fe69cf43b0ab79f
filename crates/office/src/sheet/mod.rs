//! Edits workbooks.
//!
//! Most edits come down to cells to write. They wait in [`Sheet::pending`] until something has to read
//! the sheet, and then only the rows that they bear on are parsed. `moving` makes room for cells or takes
//! them away. At the end, `calc` brings the results up to date, and `report` says what changed.

mod add;
mod append;
mod calc;
mod cells;
pub mod formula;
mod grid;
mod guards;
mod list;
mod look;
mod moving;
mod replace;
mod report;
mod rows;
mod set;
mod sort;
mod stored;
mod styles;
mod tables;
mod write;

use std::collections::BTreeMap;

use porchlight_convert::address::{Area, Position};
use porchlight_convert::relationship_id;
use roxmltree::Node;

use crate::blocks::Blocks;
use crate::package::Package;
use crate::text::{Prose, Sieve};
use crate::{Edit, Edited, Error, Result, each_edit, xml};
use calc::Place;
use cells::Write;
use rows::Rows;
use stored::Stored;
use styles::Styles;

struct Book<'p, 'a> {
    package: &'p mut Package<'a>,
    sheets: Vec<Sheet>,
    rows: Blocks<Rows<'p>>,
    /// Comments and drawings, which are only searched.
    prose: Blocks<Prose<'p>>,
    styles: Styles,
    counts_from_1904: bool,
    /// Each cell that was written, where it is now.
    written: BTreeMap<Place, Was>,
    /// The rows and columns that are new, or that stand on either side of deleted ones.
    seams: Vec<(usize, Area)>,
}

struct Sheet {
    name: String,
    /// `None` for a tab that has no cells, such as a chart.
    part: Option<String>,
    hidden: bool,
    pending: BTreeMap<Position, Write>,
}

/// What a cell held before it was first written.
#[derive(Default)]
struct Was {
    value: Option<Stored>,
    style: u32,
    /// Its new content was given by the caller, and not merely moved there.
    is_typed: bool,
}

pub fn edit(package: &mut Package, edits: &[Edit]) -> Result<Vec<String>> {
    with_book(package, &Sieve::new(edits), |book| {
        let mut set: BTreeMap<usize, Vec<Area>> = BTreeMap::new();
        let mut notes = each_edit(edits, |edit| match edit {
            Edit::SetCell { sheet, cell, value } => {
                let (index, area) = book.set_cells(sheet.as_deref(), cell, value)?;
                set.entry(index).or_default().push(area);
                Ok(Vec::new())
            }
            Edit::AppendRows { sheet, rows } => book.append_rows(sheet.as_deref(), rows),
            Edit::AddSheet { name, rows } => book.add_sheet(name, rows),
            Edit::Insert { sheet, axis, before, lines } => {
                book.insert(sheet.as_deref(), *axis, before, lines)
            }
            Edit::Delete { sheet, axis, lines } => book.delete(sheet.as_deref(), *axis, lines),
            Edit::Sort { sheet, range, by, descending } => {
                book.sort(sheet.as_deref(), range, by, *descending)
            }
            Edit::Format { sheet, cells, look, value } => {
                value.as_ref().map(|value| book.set_cells(sheet.as_deref(), cells, value)).transpose()?;
                book.format(sheet.as_deref(), cells, look)
            }
            Edit::RenameSheet { sheet, name } => book.rename_sheet(sheet.as_deref(), name),
            Edit::Replace { old, new, all } => book.replace(old, new, *all),
            _ => Err(Error::invalid(
                "That edit is for Word files. In a workbook, give a cell and its value, appendRows or insertRows.",
            )),
        })?;
        for (index, areas) in set {
            let count: u64 = areas.iter().map(|area| area.cell_count()).sum();
            let cells = if let [only] = areas[..] { only.to_string() } else { format!("{count} cells") };
            notes.push(format!("Set {cells} in “{}”.", book.sheets[index].name));
        }
        notes.extend(book.finish()?);
        if !book.package.related_to_main("pivotCacheDefinition").is_empty() {
            notes.push("Pivot tables keep their old figures until they are refreshed in Excel.".into());
        }
        Ok(notes)
    })
}

/// Checks the formulas of a new workbook, and puts their results in place of its writer's zeros.
pub fn finish_formulas(bytes: &[u8]) -> Result<Edited> {
    let (mut package, _) = Package::open(bytes)?;
    let notes = with_book(&mut package, &Sieve::default(), |book| {
        for (index, part) in book.grids() {
            let formulas = book.package.read(&part, |sheet| {
                Ok(grid::formulas(sheet).iter().map(|formula| formula.at).collect::<Vec<_>>())
            })?;
            book.written.extend(
                formulas.into_iter().map(|at| ((index, at), Was { is_typed: true, ..Was::default() })),
            );
        }
        book.finish()
    })?;
    Ok(Edited { bytes: package.save()?, notes })
}

fn with_book<T>(
    package: &mut Package,
    sieve: &Sieve,
    work: impl FnOnce(&mut Book) -> Result<T>,
) -> Result<T> {
    let texts = match package.related_to_main("sharedStrings").pop() {
        Some(part) => package.text(&part)?,
        None => "<sst/>".into(),
    };
    let texts = xml::parse(&texts)?;
    let shared_texts = xml::children(texts.root_element(), "si").collect();
    work(&mut Book::open(package, Rows { sieve, shared_texts })?)
}

fn tabs(package: &mut Package) -> Result<Vec<Sheet>> {
    let (links, grids) = (package.main_links(), package.related_to_main("worksheet"));
    let sheet = |tab: Node| Sheet {
        name: tab.attribute("name").unwrap_or_default().to_owned(),
        part: relationship_id(tab).and_then(|id| links.get(id)).filter(|part| grids.contains(part)).cloned(),
        hidden: tab.attribute("state").is_some_and(|state| state != "visible"),
        pending: BTreeMap::new(),
    };
    package.read(&package.main.clone(), |root| {
        Ok(xml::children(xml::child(root, "sheets").ok_or_else(Error::damaged)?, "sheet")
            .map(sheet)
            .collect())
    })
}

fn counts_from_1904(workbook: Node) -> bool {
    xml::child(workbook, "workbookPr").is_some_and(|settings| xml::is_on(settings, "date1904"))
}

fn same_name(one: &str, other: &str) -> bool {
    one.trim().to_lowercase() == other.trim().to_lowercase()
}

impl<'p, 'a> Book<'p, 'a> {
    fn open(package: &'p mut Package<'a>, rows: Rows<'p>) -> Result<Self> {
        let sheets = tabs(package)?;
        let counts_from_1904 = package.read(&package.main.clone(), |root| {
            let has_password = |sharing: Node| {
                sharing.has_attribute("hashValue") || sharing.has_attribute("reservationPassword")
            };
            if xml::child(root, "fileSharing").is_some_and(has_password) {
                return Err(Error::protected("This workbook"));
            }
            Ok(counts_from_1904(root))
        })?;
        let styles = Styles::read(package)?;
        Ok(Self {
            package,
            sheets,
            prose: Blocks::new(Prose(rows.sieve)),
            rows: Blocks::new(rows),
            styles,
            counts_from_1904,
            written: BTreeMap::new(),
            seams: Vec::new(),
        })
    }

    /// Hands everything that has been done so far to the package.
    fn settle(&mut self) -> Result<()> {
        (0..self.sheets.len()).try_for_each(|index| self.flush(index))?;
        self.rows.store(self.package);
        Ok(())
    }

    /// Calculates, and says what changed.
    fn finish(&mut self) -> Result<Vec<String>> {
        self.settle()?;
        self.rows.release(self.package);
        let calculation = self.calculate(None)?;
        self.check_new_formulas(&calculation.snapshot)?;
        self.store_results(&calculation)?;
        self.styles.save(self.package)?;
        Ok(self.changed_cells(&calculation).into_iter().chain(self.left_out(&calculation)).collect())
    }

    /// The index and part of each sheet that has cells.
    fn grids(&self) -> Vec<(usize, String)> {
        self.sheets
            .iter()
            .enumerate()
            .filter_map(|(index, sheet)| Some((index, sheet.part.clone()?)))
            .collect()
    }

    fn part_of(&self, index: usize) -> Result<String> {
        self.sheets[index].part.clone().ok_or_else(Error::damaged)
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        let exact = self.sheets.iter().position(|sheet| sheet.name == name);
        exact.or_else(|| self.sheets.iter().position(|sheet| same_name(&sheet.name, name)))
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

    fn no_such_sheet(&self, message: &str) -> Error {
        let names: Vec<String> =
            self.grids().iter().map(|(index, _)| format!("“{}”", self.sheets[*index].name)).collect();
        Error::invalid(message).with_excerpt(format!("Sheets: {}", names.join(", ")))
    }

    /// The sheet and cells that a caller means by "B7", "A1:C9" or "Data!B:B".
    fn locate(&self, sheet: Option<&str>, cells: &str) -> Result<(usize, String, Area)> {
        let (sheet, cells) = match cells.rsplit_once('!') {
            Some((own, cells)) => (Some(own.trim().trim_matches('\'').replace("''", "'")), cells),
            None => (sheet.map(str::to_owned), cells),
        };
        let (index, part) = self.choose(sheet.as_deref())?;
        let area = Area::from_reference(cells.trim()).ok_or_else(|| {
            Error::invalid(
                "That is not the address of a cell or a range. Write it like B7 or B2:B9, up to XFD1048576.",
            )
        })?;
        Ok((index, part, area))
    }
}
