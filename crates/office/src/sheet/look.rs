//! Number formats, bold, colours and the widths of columns.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use porchlight_convert::address::{Area, Axis};
use roxmltree::Node;

use super::rows::with_rows;
use super::styles::{Fill, Font, Restyling, Rgb};
use super::{Book, grid, guards, set};
use crate::xml::{self, Splices};
use crate::{Error, Look, Result};

const MAX_WIDTH: f64 = 255.0;
const MAX_CODE_CHARS: usize = 255;

impl Book<'_, '_> {
    pub(super) fn format(&mut self, sheet: Option<&str>, cells: &str, look: &Look) -> Result<Vec<String>> {
        let is_letters = cells.trim().chars().all(|c| c.is_ascii_alphabetic());
        let cells = if is_letters { format!("{0}:{0}", cells.trim()) } else { cells.to_owned() };
        let (index, part, area) = self.locate(sheet, &cells)?;
        let fill = |name: &str| {
            if name.eq_ignore_ascii_case("none") { Ok(Fill::Clear) } else { color(name).map(Fill::Solid) }
        };
        let restyling = Restyling {
            format: look
                .number_format
                .as_deref()
                .map(checked_code)
                .transpose()?
                .map(|code| self.styles.format_id(code)),
            font: Font { bold: look.bold, color: look.color.as_deref().map(color).transpose()? },
            fill: look.fill.as_deref().map(fill).transpose()?,
        };
        if restyling != Restyling::default() {
            let used = self.in_use(index, area)?;
            set::check_count(used.map_or(0, Area::cell_count))?;
            for at in used.into_iter().flat_map(Area::cells) {
                let write = self.pending(index, at);
                write.restyling = restyling.over(write.restyling);
            }
        }
        if let Some(width) = look.width {
            if !(1.0..=MAX_WIDTH).contains(&width) {
                return Err(Error::invalid(format!("`width` is counted in digits, from 1 to {MAX_WIDTH}.")));
            }
            self.rows.splice(self.package, &part, &with_rows(|_| Vec::new()), |sheet, splices| {
                if guards::is_protected(sheet) {
                    return Err(Error::protected("This sheet"));
                }
                set_width(sheet, area.lines(Axis::Columns), width, splices);
                splices.bind(sheet, None)
            })?;
        }
        Ok(vec![format!(
            "Formatted {} in “{}”.",
            cells.trim().to_uppercase().rsplit('!').next().unwrap_or_default(),
            self.sheets[index].name
        )])
    }

    /// Whole rows and columns end where the sheet's entries do.
    fn in_use(&mut self, index: usize, area: Area) -> Result<Option<Area>> {
        let is_whole = |axis| area.lines(axis) == Area::EXCEL_SHEET.lines(axis);
        if !is_whole(Axis::Rows) && !is_whole(Axis::Columns) {
            return Ok(Some(area));
        }
        self.flush(index)?;
        let outline = self.outline(&self.part_of(index)?)?;
        let mut filled = outline
            .0
            .iter()
            .flat_map(|(row, line)| line.cells.iter().map(|(column, _)| (*row, *column).into()));
        let Some(used) = filled.next().map(|first| filled.fold(Area::cell(first), Area::including)) else {
            return Ok(None);
        };
        let clipped = [Axis::Rows, Axis::Columns].into_iter().filter(|axis| is_whole(*axis));
        Ok(Some(clipped.fold(area, |area, axis| area.with_lines(axis, used.lines(axis)))))
    }
}

fn color(text: &str) -> Result<Rgb> {
    let text = text.trim().to_ascii_lowercase();
    let by_code = cssparser::color::parse_hash_color(text.trim_start_matches('#').as_bytes())
        .map(|(red, green, blue, _)| (red, green, blue));
    let found = by_code.or_else(|()| cssparser::color::parse_named_color(&text));
    found.map(Rgb::from).map_err(|()| {
        Error::invalid("That is not a colour. Write it like #C00000, or by an English name like red.")
    })
}

/// Excel offers to repair a file over a code that it cannot read.
fn checked_code(code: &str) -> Result<&str> {
    let unquoted: String = code.split('"').step_by(2).collect();
    let bare: String = unquoted.split(['[', ']']).step_by(2).collect();
    let mut signs = bare.to_lowercase().replace("general", "0").replace("am/pm", "").replace("a/p", "");
    while let Some((at, mark)) = signs.char_indices().find(|(_, c)| matches!(c, '\\' | '_' | '*')) {
        signs.replace_range(
            at..at + mark.len_utf8() + signs[at + 1..].chars().next().map_or(0, char::len_utf8),
            "",
        );
    }
    let is_sound = |section: &str| {
        let letters = section
            .replace("e+", "")
            .replace("e-", "")
            .replace("s.000", "s")
            .replace("s.00", "s")
            .replace("s.0", "s");
        let is_date = letters.contains(|c: char| c.is_ascii_alphabetic());
        letters.chars().all(|c| !c.is_ascii_alphabetic() || "ymdhs".contains(c))
            && !(is_date && letters.contains(['0', '#', '?']))
    };
    // Files hold every code in American notation, and Excel shows it in the person's own.
    let has_decimal_comma = |section: &str| {
        let places = section
            .rsplit_once(',')
            .map_or(0, |(_, end)| end.chars().take_while(|c| "0#".contains(*c)).count());
        matches!(places, 1 | 2) && !section.contains('.')
            || section.find('.').is_some_and(|point| places > 0 && section.rfind(',') > Some(point))
    };
    if signs.split(';').any(has_decimal_comma) {
        return Err(Error::invalid(
            "`numberFormat` is always written with a decimal point, like #,##0.00. Excel shows that with a comma where the computer's region has one.",
        ));
    }
    let is_paired = code.matches('"').count().is_multiple_of(2)
        && unquoted.matches('[').count() == unquoted.matches(']').count();
    if code.trim().is_empty()
        || code.chars().count() > MAX_CODE_CHARS
        || !is_paired
        || signs.split(';').count() > 4
        || !signs.split(';').all(is_sound)
    {
        return Err(Error::invalid(
            r#"`numberFormat` takes one of Excel's codes, like #,##0.00 or 0% or yyyy-mm-dd. Put words in quotes: 0.00 "kg"."#,
        ));
    }
    Ok(code)
}

/// Writes the list of columns anew, since an entry that covers several may have to be split.
fn set_width(sheet: Node, columns: RangeInclusive<u32>, width: f64, splices: &mut Splices) {
    let lists: Vec<Node> = xml::children(sheet, "cols").collect();
    let mut entries: BTreeMap<u32, (Option<Node>, bool)> = BTreeMap::new();
    for node in lists.iter().flat_map(|list| xml::children(*list, "col")) {
        entries
            .extend(grid::columns_of(node).into_iter().flatten().map(|column| (column, (Some(node), false))));
    }
    columns.for_each(|column| entries.entry(column).or_default().1 = true);
    let entries: Vec<_> = entries.into_iter().collect();
    let mut list = String::new();
    for run in entries.chunk_by(|one, next| one.0 + 1 == next.0 && one.1 == next.1) {
        let (old, is_changed) = run[0].1;
        let [min, max, width] =
            [(run[0].0 + 1).to_string(), (run[run.len() - 1].0 + 1).to_string(), width.to_string()];
        let changed = [
            ("min", Some(&*min)),
            ("max", Some(&*max)),
            ("width", Some(&*width)),
            ("customWidth", Some("1")),
        ];
        list += &match old {
            Some(old) => xml::start_tag(old, &changed[..if is_changed { 4 } else { 2 }]) + &xml::end_tag(old),
            None => format!(r#"<col min="{min}" max="{max}" width="{width}" customWidth="1"/>"#),
        };
    }
    lists.into_iter().for_each(|old| splices.remove(old));
    splices.insert_before(sheet, &["sheetData"], &format!("<cols>{list}</cols>"));
}
