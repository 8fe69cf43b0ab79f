//! Excel's binary workbooks, XLS and XLSB.
//!
//! `calamine` gives their values but not how they are displayed, so the records that hold fonts, number
//! formats, hidden rows and notes are read here. See [MS-XLS] 2.4 and [MS-XLSB] 2.4.

mod xls;
mod xls_objects;
mod xls_records;
mod xlsb;

use std::collections::HashMap;

use calamine::DataRef;
pub(super) use xls::Xls;
pub(super) use xlsb::Xlsb;

use super::value::{self, Formats, Style};
use super::{Outcome, Sheet};
use crate::address::{Area, Position};
use crate::binary::u16_at;
use crate::look::{self, Look};
use crate::markdown::inline::Script;
use crate::symbols::SymbolFont;

/// A workbook's styles, as its records give them.
#[derive(Default)]
struct StyleRecords {
    codes: HashMap<u16, String>,
    fonts: Vec<Look>,
    /// Each style's font and number format.
    styles: Vec<(u16, u16)>,
    /// The shared texts that change font part way, with cues, by their index.
    rich_texts: HashMap<u32, String>,
}

impl StyleRecords {
    /// Both formats start a font's record alike, up to where it says whether it is raised.
    fn add_font(&mut self, data: &[u8], script_at: usize, name: Option<String>) {
        self.fonts.push(Look {
            script: Script::numbered(u16_at(data, script_at).unwrap_or(0).into()),
            struck: u16_at(data, 2).is_some_and(|flags| flags & 0x08 != 0),
            font: name.as_deref().and_then(SymbolFont::named),
            ..Look::default()
        });
    }

    fn font(&self, index: u16) -> Look {
        self.fonts.get(usize::from(index)).copied().unwrap_or_default()
    }

    /// Each of `runs` is four bytes: where it starts, and its font.
    fn add_rich_text(&mut self, index: u32, units: &[u16], runs: &[u8]) {
        let runs =
            runs.chunks(4).filter_map(|run| Some((u16_at(run, 0)?.into(), self.font(u16_at(run, 2)?))));
        let text = look::in_runs(units, runs);
        self.rich_texts.insert(index, text);
    }

    fn formats(&self, from_1904: bool) -> Formats {
        let style = |&(font, id): &(u16, u16)| Style {
            format_id: id.into(),
            format_code: self.codes.get(&id).map(String::as_str),
            look: self.font(font),
        };
        Formats::new(self.styles.iter().map(style), from_1904)
    }
}

/// What a sheet's records say of its cells.
#[derive(Default)]
struct CellRecords<'a> {
    styles: HashMap<Position, usize>,
    rich_texts: HashMap<Position, &'a str>,
    formulas: HashMap<Position, String>,
}

impl CellRecords<'_> {
    fn add(&self, sheet: &mut Sheet, at: Position, stored: &DataRef, formats: &Formats) -> Option<()> {
        let rich = self.rich_texts.get(&at).map(|text| DataRef::SharedString(text));
        formats.add(
            sheet,
            at,
            rich.as_ref().unwrap_or(stored),
            self.styles.get(&at).copied().unwrap_or(usize::MAX),
        )?;
        match self.formulas.get(&at).filter(|formula| !formula.is_empty()) {
            Some(formula) => sheet.add_formula(at, formula, &value::raw(stored), Outcome::Current),
            None => Some(()),
        }
    }
}

fn area(top: u32, bottom: u32, left: u32, right: u32) -> Area {
    Area::cell((top, left).into()).including((bottom, right).into())
}
