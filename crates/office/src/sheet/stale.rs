//! Takes away the stored results that an edit has outdated, and has the workbook recalculated on opening.
//!
//! A result goes if its formula reads a changed cell, directly or through other formulas, or if that cannot
//! be ruled out. The others stay, so sheets that the edit has no bearing on keep their bytes.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::formula::{self, Input};
use super::{Book, grid, tables};
use crate::package::Package;
use crate::{Result, counted, xml};
use porchlight_convert::address::{Area, Position};

/// Each pass follows every chain of formulas that runs down the sheets. After these, all count as outdated.
const MAX_PASSES: usize = 30;
/// What the schema puts after `calcPr`.
const AFTER_CALCULATION: [&str; 9] = [
    "oleSize",
    "customWorkbookViews",
    "pivotCaches",
    "smartTagPr",
    "smartTagTypes",
    "webPublishing",
    "fileRecoveryPr",
    "webPublishObjects",
    "extLst",
];

/// Cells, with the index of their sheet.
type Range = (usize, Area);
/// `None` stands for any cell at all.
type Inputs = Option<Vec<Range>>;

struct Dependent {
    sheet: usize,
    results: Area,
    inputs: Inputs,
}

/// The changed rows, by sheet and column.
#[derive(Default)]
struct Changed(BTreeMap<(usize, u32), BTreeSet<u32>>);

impl Changed {
    fn add(&mut self, (sheet, area): Range) {
        for column in area.first.column..=area.last.column {
            self.0.entry((sheet, column)).or_default().extend(area.first.row..=area.last.row);
        }
    }

    fn touches(&self, (sheet, area): Range) -> bool {
        let mut columns = self.0.range((sheet, area.first.column)..=(sheet, area.last.column));
        columns.any(|(_, rows)| rows.range(area.first.row..=area.last.row).next().is_some())
    }
}

impl Book<'_, '_> {
    pub(super) fn forget_stale_results(&mut self) -> Result<()> {
        let mut changed = Changed::default();
        self.written.iter().for_each(|&(sheet, at)| changed.add((sheet, Area::cell(at))));
        let (mut current, mut outdated) = (self.dependents()?, Vec::new());
        for pass in 0.. {
            let known = outdated.len();
            outdated.extend(current.extract_if(.., |formula| {
                let own = (formula.sheet, formula.results);
                let reads_change = formula
                    .inputs
                    .as_ref()
                    .is_none_or(|inputs| inputs.iter().any(|input| changed.touches(*input)));
                let is_outdated = pass == MAX_PASSES || reads_change || changed.touches(own);
                if is_outdated {
                    changed.add(own);
                }
                is_outdated
            }));
            if outdated.len() == known {
                break;
            }
        }
        if outdated.is_empty() {
            return Ok(());
        }
        let mut results = Changed::default();
        outdated.iter().for_each(|formula| results.add((formula.sheet, formula.results)));
        let sheets: BTreeSet<usize> = outdated.iter().map(|formula| formula.sheet).collect();
        for (index, part) in self.grids().into_iter().filter(|(index, _)| sheets.contains(index)) {
            forget_results(self.package, &part, |at| results.touches((index, Area::cell(at))))?;
        }
        self.remarks.push(format!(
            "{} will be calculated when the file is next opened in a spreadsheet program. Until it is saved there, reading shows the formula in place of a result.",
            counted(outdated.len(), "formula")
        ));
        self.package.change(&self.package.main.clone(), |root, splices| {
            match xml::child(root, "calcPr") {
                Some(settings) if xml::is_on(settings, "fullCalcOnLoad") => {}
                Some(settings) => splices.set_attribute(settings, "fullCalcOnLoad", "1"),
                None => splices.insert_before(root, &AFTER_CALCULATION, r#"<calcPr fullCalcOnLoad="1"/>"#),
            }
            Ok(())
        })
    }

    fn dependents(&mut self) -> Result<Vec<Dependent>> {
        let (names, mut found) = (self.names()?, Vec::new());
        for (sheet, part) in self.grids() {
            let text = self.package.text(&part)?;
            if !text.contains("</f>") && !text.contains(":f>") && !text.contains("dataTable") {
                continue;
            }
            for formula in grid::formulas(xml::parse(&text)?.root_element()) {
                // A what-if table has no formula text.
                let inputs =
                    self.inputs(&formula.text, Some(sheet), &names).filter(|_| !formula.text.is_empty());
                found.push(Dependent { sheet, results: formula.results(), inputs });
            }
        }
        Ok(found)
    }

    fn inputs(&self, formula: &str, own_sheet: Option<usize>, names: &HashMap<String, Inputs>) -> Inputs {
        let mut ranges = Vec::new();
        for input in formula::inputs(formula) {
            match input {
                Input::Cells { sheet, area } => {
                    ranges.push((sheet.map_or(own_sheet, |name| self.index_of(&name))?, area))
                }
                Input::Name(name) => ranges.extend(names.get(&name.to_lowercase())?.as_ref()?),
                Input::Unknown => return None,
            }
        }
        Some(ranges)
    }

    /// The cells behind each table and defined name.
    fn names(&mut self) -> Result<HashMap<String, Inputs>> {
        let mut names = HashMap::new();
        for (sheet, part) in self.grids() {
            let tables = tables::on_sheet(self.package, &part)?.into_iter();
            names.extend(tables.map(|table| (table.name.to_lowercase(), Some(vec![(sheet, table.area)]))));
        }
        let text = self.package.text(&self.package.main.clone())?;
        for defined in xml::elements(xml::parse(&text)?.root_element(), "definedName") {
            let (name, formula) = (
                defined.attribute("name").unwrap_or_default().to_lowercase(),
                defined.text().unwrap_or_default(),
            );
            // A relative name means other cells wherever it is used, and one defined twice differs by sheet.
            let moved =
                formula::copied(formula, Position { row: 0, column: 0 }, Position { row: 1, column: 1 });
            let inputs = self
                .inputs(formula, None, &HashMap::new())
                .filter(|_| moved == formula && !names.contains_key(&name));
            names.insert(name, inputs);
        }
        Ok(names)
    }
}

/// Removes the stored result of each chosen cell that a formula fills.
pub fn forget_results(package: &mut Package, part: &str, is_chosen: impl Fn(Position) -> bool) -> Result<()> {
    package.change(part, |sheet, splices| {
        let mut filled = Changed::default();
        grid::formulas(sheet).iter().for_each(|formula| filled.add((0, formula.results())));
        for (_, cell) in
            grid::cells(sheet).filter(|(at, _)| is_chosen(*at) && filled.touches((0, Area::cell(*at))))
        {
            cell.children()
                .filter(|result| matches!(xml::name(*result), "v" | "is"))
                .for_each(|result| splices.remove(result));
            ["t", "vm"].into_iter().for_each(|kind| splices.remove_attribute(cell, kind));
        }
        Ok(())
    })
}
