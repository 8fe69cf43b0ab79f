//! A workbook as plain data: its formulas, and the values of those sheets that are needed.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use porchlight_convert::address::{Area, Position};
use porchlight_convert::calculation::{PARTLY_CALCULATED, awaits_calculation};
use roxmltree::Node;

use super::Place;
use super::plain::Names;
use crate::package::Package;
use crate::sheet::formula::{self, Calls, Kind, bare_name};
use crate::sheet::stored::Stored;
use crate::sheet::{Sheet, grid};
use crate::{Result, xml};

/// These read cells that the formula does not name.
const INDIRECT: [&str; 3] = ["INDIRECT", "OFFSET", "ANCHORARRAY"];
/// No real formula fills more cells.
const MAX_RESULTS: u64 = 1 << 22;

/// Cells, with the index of their sheet.
pub type Range = (usize, Area);

pub struct Snapshot {
    pub sheets: Vec<Contents>,
    pub formulas: Vec<Formula>,
    pub shapes: Vec<Shape>,
    pub names: Names,
    /// Its stored results may be out of date.
    pub awaits_calculation: bool,
    /// An earlier edit left out results that it did not trust.
    pub has_doubts: bool,
    pub counts_from_1904: bool,
    /// It rounds every number to what its cell shows.
    pub rounds_to_shown: bool,
}

#[derive(Default)]
pub struct Contents {
    pub name: String,
    /// Until its cells have been read.
    unread_part: Option<String>,
    /// Each value, with its cell's style.
    pub cells: BTreeMap<Position, (Option<Stored>, u32)>,
    pub hidden_rows: BTreeSet<u32>,
}

pub struct Formula {
    pub sheet: usize,
    pub at: Position,
    pub results: Area,
    pub filling: Filling,
    /// As the file has it.
    pub written: String,
    /// With names and tables replaced by what they stand for.
    pub plain: String,
    /// `None` stands for any cell at all.
    pub inputs: Option<Vec<Range>>,
    pub shape: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Filling {
    OneCell,
    /// An array formula, over a fixed range.
    Array,
    /// It takes as many cells as it needs.
    Spills,
}

/// What a formula does, whichever cells it does it to.
pub struct Shape {
    /// With `A1` for each cell and `A1:A2` for each range.
    pub text: String,
    pub filling: Filling,
    pub calls: Calls,
    /// It names nothing but cells of this workbook.
    pub is_plain: bool,
    /// How many formulas have it.
    pub uses: usize,
}

impl Formula {
    pub fn place(&self) -> Place {
        (self.sheet, self.at)
    }

    pub fn places(&self) -> impl Iterator<Item = Place> {
        self.results.cells().map(|at| (self.sheet, at))
    }
}

impl Shape {
    pub fn key(&self) -> (&str, Filling) {
        (&self.text, self.filling)
    }
}

impl Snapshot {
    /// Reads the sheets that have formulas.
    pub fn read(package: &mut Package, sheets: &[Sheet], texts: &[Node]) -> Result<Self> {
        let names = Names::read(package, sheets)?;
        let contents = |sheet: &Sheet| Contents {
            name: sheet.name.clone(),
            unread_part: sheet.part.clone(),
            ..Contents::default()
        };
        let mut snapshot = package.read(&package.main.clone(), |root| {
            let settings = xml::child(root, "calcPr");
            let setting = |name| settings.and_then(|settings| settings.attribute(name));
            Ok(Self {
                sheets: sheets.iter().map(contents).collect(),
                formulas: Vec::new(),
                shapes: Vec::new(),
                names,
                awaits_calculation: settings.is_some_and(awaits_calculation),
                has_doubts: setting("calcId") == Some(PARTLY_CALCULATED),
                counts_from_1904: crate::sheet::counts_from_1904(root),
                rounds_to_shown: matches!(setting("fullPrecision"), Some("0" | "false")),
            })
        })?;
        let mut shapes = HashMap::new();
        for (index, part) in
            sheets.iter().enumerate().filter_map(|(index, sheet)| Some((index, sheet.part.as_ref()?)))
        {
            let text = package.text(part)?;
            if text.contains("</f>") || text.contains(":f>") || text.contains("dataTable") {
                let document = xml::parse(&text)?;
                snapshot.sheets[index].fill(document.root_element(), texts);
                for formula in grid::formulas(document.root_element()) {
                    snapshot.add(index, formula, &mut shapes)?;
                }
            }
        }
        Ok(snapshot)
    }

    pub fn load(
        &mut self,
        package: &mut Package,
        sheets: impl IntoIterator<Item = usize>,
        texts: &[Node],
    ) -> Result<()> {
        for index in sheets {
            if let Some(part) = self.sheets[index].unread_part.take() {
                self.sheets[index].fill(xml::parse(&package.text(&part)?)?.root_element(), texts);
            }
        }
        Ok(())
    }

    pub fn sheets_read_by(&self, formulas: &[usize]) -> BTreeSet<usize> {
        let mut read = BTreeSet::new();
        for index in formulas {
            match &self.formulas[*index].inputs {
                Some(inputs) => read.extend(inputs.iter().map(|(sheet, _)| *sheet)),
                None => return (0..self.sheets.len()).collect(),
            }
        }
        read
    }

    pub fn value(&self, (sheet, at): Place) -> Option<&Stored> {
        self.sheets[sheet].cells.get(&at)?.0.as_ref()
    }

    /// The result that a formula was saved with. Programs that do not calculate leave a blank or a zero.
    pub fn saved_result(&self, place: Place) -> Option<&Stored> {
        self.value(place).filter(|value| !(self.awaits_calculation && is_nothing(value)))
    }

    pub fn shape(&self, formula: &Formula) -> &Shape {
        &self.shapes[formula.shape]
    }

    fn add(
        &mut self,
        sheet: usize,
        found: grid::Formula,
        shapes: &mut HashMap<(String, Filling), usize>,
    ) -> Result<()> {
        let filling = match found.node.attribute("t") {
            Some("array") if found.node.parent().is_some_and(|cell| cell.has_attribute("cm")) => {
                Filling::Spills
            }
            Some("array") => Filling::Array,
            _ => Filling::OneCell,
        };
        if found.results().cell_count() > MAX_RESULTS {
            return Err(crate::Error::too_large(&format!(
                "The formula in {} fills more than {MAX_RESULTS} cells",
                found.at
            )));
        }
        let plain = self.names.resolved(&found.text, (sheet, found.at));
        // A what-if table has no formula text.
        let (mut inputs, mut is_plain) = ((!plain.is_empty()).then(Vec::new), !plain.is_empty());
        let text = formula::rewritten(&plain, |token| {
            // A range that ends in a function or names its sheet twice has cells that neither end names.
            if plain[..token.span.start].ends_with(':') {
                inputs = None;
            }
            match token.kind {
                _ if token.is_external() => is_plain = false,
                Kind::Cells(reference) => {
                    match (
                        token.sheet().map_or(Some(sheet), |name| self.names.sheet_called(&name)),
                        &mut inputs,
                    ) {
                        (Some(sheet), Some(inputs)) => inputs.push((sheet, reference.area())),
                        (Some(_), None) => {}
                        (None, _) => (inputs, is_plain) = (None, false),
                    }
                    return Some(if reference.is_range() { "A1:A2" } else { "A1" }.into());
                }
                Kind::Function if INDIRECT.contains(&&*bare_name(token.text)) => inputs = None,
                Kind::Name | Kind::Columns { .. } if !token.text.starts_with("_xlpm.") => {
                    (inputs, is_plain) = (None, false)
                }
                _ => {}
            }
            None
        });
        let shape = *shapes.entry((text, filling)).or_insert_with_key(|(text, _)| {
            self.shapes.push(Shape {
                text: text.clone(),
                filling,
                calls: Calls::of(text),
                is_plain: true,
                uses: 0,
            });
            self.shapes.len() - 1
        });
        self.shapes[shape].uses += 1;
        self.shapes[shape].is_plain &= is_plain;
        let results = found.results();
        self.formulas.push(Formula {
            sheet,
            at: found.at,
            results,
            filling,
            written: found.text,
            plain,
            inputs,
            shape,
        });
        Ok(())
    }
}

impl Contents {
    fn fill(&mut self, sheet: Node, texts: &[Node]) {
        let cell = |(at, cell)| (at, (Stored::of(cell, texts), xml::number(cell, "s").unwrap_or(0)));
        self.cells = grid::cells(sheet).map(cell).collect();
        self.hidden_rows =
            grid::rows(sheet).filter(|(_, row)| xml::is_on(*row, "hidden")).map(|(row, _)| row).collect();
        self.unread_part = None;
    }
}

pub fn is_nothing(value: &Stored) -> bool {
    matches!(value, Stored::Number(0.0)) || matches!(value, Stored::Text(text) if text.is_empty())
}
