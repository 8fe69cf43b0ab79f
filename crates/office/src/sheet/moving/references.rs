//! Goes through every formula of a workbook: in cells, rules, links, names, tables, charts, controls and pivot tables.

use std::collections::HashSet;

use porchlight_convert::address::Reference;
use porchlight_convert::relationships_part;
use regex::Captures;
use roxmltree::Node;

use super::Shift;
use super::comments::SETTING;
use super::ranges::{RULE_FORMULAS, surroundings};
use crate::sheet::calc::Place;
use crate::sheet::cells::formula_element;
use crate::sheet::formula::{self, Token, prefix_for};
use crate::sheet::report::few;
use crate::sheet::rows::{with_formulas, with_links_and_rows};
use crate::sheet::{Book, grid};
use crate::xml::{self, Splices};
use crate::{Error, Result};

const ELEMENTS: [&str; 2] = ["calculatedColumnFormula", "totalsRowFormula"];
const ATTRIBUTES: [&str; 8] =
    ["location", "textlink", "fmlaLink", "fmlaRange", "fmlaGroup", "fmlaTxbx", "linkedCell", "listFillRange"];

/// Where a formula stands.
#[derive(Clone, Default)]
pub struct Home {
    /// The sheet that its references mean if they name none.
    sheet: Option<usize>,
    pub cell: Option<Place>,
    pub is_name: bool,
    /// Like "a chart", for anything but a cell.
    what: String,
}

impl Home {
    fn new(sheet: Option<usize>, what: &str) -> Self {
        Self { sheet, what: what.to_owned(), ..Self::default() }
    }

    /// False if its cell is deleted.
    pub fn follow(&mut self, sheet: usize, shift: Shift) -> bool {
        match &mut self.cell {
            Some((own, at)) if *own == sheet => shift.cell(*at).map(|new| *at = new).is_some(),
            _ => true,
        }
    }
}

type Rewrite<'r> = &'r mut dyn FnMut(&str, &Home) -> String;
/// Also gets the whole formula.
type Lead<'l> = &'l mut dyn FnMut(Reference, &Home, &str) -> Option<Reference>;

impl Book<'_, '_> {
    /// Lets `lead` change each reference to one sheet. One to a run of sheets cannot change for that sheet
    /// alone, which is an error if `cells_move`.
    pub(in crate::sheet) fn redirect(&mut self, index: usize, cells_move: bool, lead: Lead) -> Result<()> {
        let names: Vec<String> = self.sheets.iter().map(|sheet| sheet.name.to_lowercase()).collect();
        let sheets_of = |token: &Token, home: &Home| {
            let Some(named) = token.sheet().map(|name| name.to_lowercase()) else {
                return home.sheet.map(|own| (own, own));
            };
            let (from, to) = named.split_once(':').unwrap_or((&named, &named));
            let [from, to] = [from, to].map(|name| names.iter().position(|sheet| sheet == name));
            Some((from?.min(to?), from?.max(to?)))
        };
        let mut stuck = Vec::new();
        self.rewrite_formulas(&mut |text, home| {
            formula::redirected(text, |token, reference| match sheets_of(token, home) {
                Some(only) if only == (index, index) => lead(reference, home, text),
                Some((from, to)) if cells_move && (from..=to).contains(&index) => {
                    stuck.extend(
                        (lead(reference, home, text).map(Reference::area) != Some(reference.area()))
                            .then(|| home.clone()),
                    );
                    Some(reference)
                }
                _ => Some(reference),
            })
        })?;
        if stuck.is_empty() {
            return Ok(());
        }
        let message = "A formula reads the same cells on a run of sheets, and could not follow those of this one alone. Rewrite it sheet by sheet first.";
        Err(Error::unsupported(message).with_excerpt(self.described(&stuck)))
    }

    /// Like "C8, D8, a chart".
    pub(in crate::sheet) fn described(&self, homes: &[Home]) -> String {
        let mut seen = HashSet::new();
        let names = homes
            .iter()
            .map(|home| home.cell.map_or_else(|| home.what.clone(), |place| self.named(&[place])));
        few(names.filter(|name| seen.insert(name.clone())))
    }

    pub(super) fn rewrite_formulas(&mut self, rewrite: Rewrite) -> Result<()> {
        (0..self.sheets.len()).try_for_each(|index| self.flush(index))?;
        let choice = with_links_and_rows(with_formulas);
        for (index, part) in self.grids() {
            self.rows.splice(self.package, &part, &choice, |sheet, splices| {
                rewrite_cells(index, sheet, rewrite, splices);
                rewrite_within(sheet, &Home::new(Some(index), "a rule or link"), rewrite, splices);
                splices.bind(sheet, None)
            })?;
            self.rewrite_attachments(&part, Some(index), rewrite)?;
        }
        for part in self.package.related_to_main("chartsheet") {
            self.rewrite_attachments(&part, None, rewrite)?;
        }
        for part in self.package.related_to_main("pivotCacheDefinition") {
            self.package.change(&part, |root, splices| {
                root.descendants().try_for_each(|node| rewrite_source(node, rewrite, splices))
            })?;
        }
        self.package.change(&self.package.main.clone(), |root, splices| {
            for name in xml::elements(root, "definedName") {
                let what = format!(
                    "the name {}",
                    name.attribute("name").unwrap_or_default().trim_start_matches("_xlnm.")
                );
                rewrite_text(name, &Home { is_name: true, ..Home::new(None, &what) }, rewrite, splices);
            }
            Ok(())
        })
    }

    fn rewrite_attachments(&mut self, sheet: &str, index: Option<usize>, rewrite: Rewrite) -> Result<()> {
        let mut parts: Vec<(String, &str)> = Vec::new();
        for (kind, what) in [("table", "a table"), ("ctrlProp", "a control"), ("drawing", "a drawing")] {
            parts.extend(self.package.related(sheet, kind).into_iter().map(|part| (part, what)));
        }
        for drawing in self.package.related(sheet, "drawing") {
            let charts = ["chart", "chartEx"].map(|kind| self.package.related(&drawing, kind)).concat();
            parts.extend(charts.into_iter().map(|part| (part, "a chart")));
            parts.push((relationships_part(&drawing), "a link"));
        }
        parts.push((relationships_part(sheet), "a link"));
        for (part, what) in parts {
            if self.package.has(&part) {
                self.package.change(&part, |root, splices| {
                    rewrite_within(root, &Home::new(index, what), rewrite, splices);
                    Ok(())
                })?;
            }
        }
        for part in self.package.related(sheet, "vmlDrawing") {
            let setting = |found: &Captures| {
                let old = quick_xml::escape::unescape(&found[3])
                    .ok()
                    .filter(|_| found[2].starts_with("Fmla") && &found[2] != "FmlaMacro");
                let new = old.and_then(|old| {
                    Some(rewrite(&old, &Home::new(index, "a control"))).filter(|new| *new != old)
                });
                new.map_or_else(|| found[0].to_owned(), |new| format!("{}{}", &found[1], xml::escape(&new)))
            };
            self.package.rewrite_vml(&part, |old| SETTING.replace_all(old, setting).into_owned())?;
        }
        Ok(())
    }
}

fn rewrite_cells(index: usize, sheet: Node, rewrite: Rewrite, splices: &mut Splices) {
    let formulas = grid::formulas(sheet);
    let home = |at| Home { sheet: Some(index), cell: Some((index, at)), ..Home::default() };
    let texts: Vec<String> =
        formulas.iter().map(|formula| rewrite(&formula.text, &home(formula.at))).collect();
    let changed = formulas.iter().zip(&texts).filter(|(formula, new)| formula.text != **new);
    let parted: HashSet<&str> = changed.filter_map(|(formula, _)| formula.shared_id()).collect();
    for (formula, new) in formulas.iter().zip(&texts) {
        match formula.shared_id() {
            Some(id) if parted.contains(id) => splices.replace(formula.node.range(), formula_element(new)),
            None if formula.text != *new => splices.set_text(formula.node, new),
            _ => {}
        }
    }
}

fn rewrite_within(root: Node, home: &Home, rewrite: Rewrite, splices: &mut Splices) {
    for node in surroundings(root).chain([root]).filter(Node::is_element) {
        if RULE_FORMULAS.contains(&xml::name(node)) || ELEMENTS.contains(&xml::name(node)) {
            rewrite_text(node, home, rewrite, splices);
        }
        // A link to another file has a place in that file.
        let leads_out = xml::name(node) == "hyperlink" && porchlight_convert::relationship_id(node).is_some();
        for (name, old) in
            node.attributes().map(|attribute| (attribute.name(), attribute.value())).filter(|_| !leads_out)
        {
            let is_formula = ATTRIBUTES.contains(&name) || name == "val" && xml::name(node) == "cfvo";
            let new = match old.strip_prefix('#') {
                Some(place) if name == "Target" => format!("#{}", rewrite(place, home)),
                _ if is_formula => rewrite(old, home),
                _ => continue,
            };
            if new != old {
                splices.set_attribute(node, name, &new);
            }
        }
    }
}

fn rewrite_text(node: Node, home: &Home, rewrite: Rewrite, splices: &mut Splices) {
    let Some(old) = node.text().filter(|_| node.first_element_child().is_none()) else { return };
    let new = rewrite(old, home);
    if new != old {
        splices.set_text(node, &new);
    }
}

/// The source of a pivot table has its sheet and its range apart.
fn rewrite_source(node: Node, rewrite: Rewrite, splices: &mut Splices) -> Result<()> {
    let Some(sheet) = node.attribute("sheet").filter(|_| porchlight_convert::relationship_id(node).is_none())
    else {
        return Ok(());
    };
    let old = prefix_for(sheet) + node.attribute("ref").or(node.attribute("name")).unwrap_or_default();
    let new = rewrite(&old, &Home::new(None, "a pivot table"));
    let Some(token) = formula::tokens(&new).next().filter(|_| new != old) else { return Ok(()) };
    if token.text == formula::BROKEN {
        return Err(Error::unsupported(
            "That would delete all the cells that a pivot table is made from. Ask the person to remove it first.",
        ));
    }
    splices.set_attribute(node, "sheet", &token.sheet().unwrap_or_default());
    if node.has_attribute("ref") {
        splices.set_attribute(node, "ref", token.text);
    }
    Ok(())
}
