//! Replaces the names, tables and runs of sheets in a formula by the cells that they stand for.

use std::collections::HashMap;

use porchlight_convert::address::{Area, Axis, Position};

use super::Place;
use crate::package::Package;
use crate::sheet::formula::{self, BROKEN, Kind, Token, prefix_for};
use crate::sheet::tables::{self, Table};
use crate::sheet::{Sheet, same_name};
use crate::{Result, xml};

/// Names may be made of names, and so of themselves.
const MAX_DEPTH: usize = 8;
const MAX_REPLACEMENTS: usize = 1000;

pub struct Names {
    sheets: Vec<String>,
    /// By the name in lower case, and the sheet that it is confined to.
    defined: HashMap<(String, Option<usize>), String>,
    tables: Vec<(usize, Table)>,
}

impl Names {
    pub fn read(package: &mut Package, sheets: &[Sheet]) -> Result<Self> {
        let mut all_tables = Vec::new();
        for (index, part) in
            sheets.iter().enumerate().filter_map(|(index, sheet)| Some((index, sheet.part.as_ref()?)))
        {
            all_tables.extend(tables::on_sheet(package, part)?.into_iter().map(|table| (index, table)));
        }
        let definition = |node: roxmltree::Node| {
            let scope = xml::number(node, "localSheetId").map(|index| index as usize);
            Some(((node.attribute("name")?.to_lowercase(), scope), node.text()?.to_owned()))
        };
        let defined = package.read(&package.main.clone(), |root| {
            Ok(xml::elements(root, "definedName").filter_map(definition).collect())
        })?;
        Ok(Self {
            sheets: sheets.iter().map(|sheet| sheet.name.clone()).collect(),
            defined,
            tables: all_tables,
        })
    }

    pub fn sheet_called(&self, name: &str) -> Option<usize> {
        let exact = self.sheets.iter().position(|sheet| sheet == name);
        exact.or_else(|| self.sheets.iter().position(|sheet| sheet.to_lowercase() == name.to_lowercase()))
    }

    /// Whatever is not known stays as it is.
    pub fn resolved(&self, formula: &str, place: Place) -> String {
        self.resolved_within(formula, place, MAX_DEPTH, &mut { MAX_REPLACEMENTS })
    }

    /// Whether a name or a part of a table exists, seen from `place`.
    pub fn knows(&self, token: &Token, place: Place) -> bool {
        self.definition(token, place.0).is_some() || self.part_of_table(token, place).is_some()
    }

    fn resolved_within(&self, text: &str, place: Place, depth: usize, allowance: &mut usize) -> String {
        formula::rewritten(text, |token| match token.kind {
            _ if token.is_external() => None,
            Kind::Cells(_) => self.on_each_sheet(token),
            Kind::Constant => (!token.prefix.is_empty()).then(|| token.text.to_owned()),
            Kind::Function => None,
            Kind::Name | Kind::Columns { .. } => self.part_of_table(token, place).or_else(|| {
                *allowance = allowance.checked_sub(1)?;
                // What is relative in a name is stored as seen from A1, and may run around the sheet's edge.
                let stored = self.definition(token, place.0)?;
                let here = formula::copied(stored, Position::default(), place.1);
                if here.contains(BROKEN) && !stored.contains(BROKEN) {
                    return None;
                }
                let meaning = self.resolved_within(&here, place, depth.checked_sub(1)?, allowance);
                let is_one_operand =
                    formula::tokens(&meaning).next().is_some_and(|first| first.span == (0..meaning.len()));
                Some(if is_one_operand { meaning } else { format!("({meaning})") })
            }),
        })
    }

    fn definition(&self, token: &Token, sheet: usize) -> Option<&String> {
        let scope = token.sheet().map_or(Some(sheet), |name| self.sheet_called(&name));
        let name = token.text.to_lowercase();
        self.defined.get(&(name.clone(), scope)).or_else(|| self.defined.get(&(name, None)))
    }

    /// Spells the sheet as its tab does. A run of sheets, which only functions like SUM take, becomes a list.
    fn on_each_sheet(&self, token: &Token) -> Option<String> {
        let named = token.sheet()?;
        let (from, to) = named.split_once(':').unwrap_or((&named, &named));
        let (from, to) = (self.sheet_called(from)?, self.sheet_called(to)?);
        let each =
            self.sheets[from.min(to)..=from.max(to)].iter().map(|sheet| prefix_for(sheet) + token.text);
        Some(each.collect::<Vec<_>>().join(","))
    }

    fn part_of_table(&self, token: &Token, (own_sheet, at): Place) -> Option<String> {
        let (name, brackets) = match token.kind {
            Kind::Columns { table, brackets } => (table, brackets),
            _ => (token.text, "[]"),
        };
        let (sheet, table) = self.tables.iter().find(|(sheet, table)| match name {
            "" => *sheet == own_sheet && table.area.contains(at),
            _ => same_name(&table.name, name),
        })?;
        let (specials, columns): (Vec<_>, Vec<_>) =
            items(brackets).into_iter().partition(|(is_special, _)| *is_special);
        let (mut rows, mut area) = (Vec::new(), table.area);
        for (_, special) in &specials {
            match &*special.to_lowercase() {
                "#all" => rows.extend([area.first.row, area.last.row]),
                "#data" => rows.extend([table.entries().first.row, table.entries().last.row]),
                "#headers" if table.has_header => rows.push(area.first.row),
                "#totals" if table.has_totals => rows.push(area.last.row),
                "#this row" if table.entries().lines(Axis::Rows).contains(&at.row) => rows.push(at.row),
                "#headers" | "#totals" if specials.len() == 1 => return Some(BROKEN.into()),
                "#headers" | "#totals" => {}
                "#this row" => return Some("#VALUE!".into()),
                _ => return None,
            }
        }
        let span = |lines: &[u32]| Some(*lines.iter().min()?..=*lines.iter().max()?);
        area = area.with_lines(Axis::Rows, span(&rows).unwrap_or(table.entries().lines(Axis::Rows)));
        let columns: Vec<u32> =
            columns.iter().map(|(_, name)| table.column_called(name)).collect::<Option<_>>()?;
        let Area { first, last } =
            area.with_lines(Axis::Columns, span(&columns).unwrap_or(area.lines(Axis::Columns)));
        // A table of one row is still a range, so that its formulas keep their shape when it grows.
        let end = if first == last && !specials.is_empty() { String::new() } else { format!(":{last}") };
        Some(format!("{}{first}{end}", prefix_for(&self.sheets[*sheet])))
    }
}

/// The columns and the words such as `#Totals` in `[[#Totals],[Cost]]`, each with whether it is such a word.
fn items(brackets: &str) -> Vec<(bool, String)> {
    let inside = &brackets[1..brackets.len() - 1];
    let is_list = inside.trim_start().starts_with('[');
    let (mut items, mut item, mut is_special, mut is_inside) = (Vec::new(), String::new(), false, !is_list);
    let mut letters = inside.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '\'' => item.extend(letters.next()),
            '[' => is_inside = true,
            ']' => {
                items.push((std::mem::take(&mut is_special), std::mem::take(&mut item)));
                is_inside = false;
            }
            ',' | ':' | ' ' if !is_inside && item.is_empty() => {}
            _ => {
                is_special |= letter == '#' && item.is_empty();
                item.push(letter);
            }
        }
    }
    items.extend((!item.is_empty()).then_some((is_special, item)));
    items
}
