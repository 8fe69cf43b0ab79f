//! What banks and shops export under Excel's name: web pages, and the XML of Excel 2003.

use std::collections::HashMap;

use calamine::{DataRef, ExcelDateTime, ExcelDateTimeType};
use mail_parser::MessageParser;
use roxmltree::{Document, Node, ParsingOptions};

use super::value::{self, Formats, Style};
use super::{Comment, Outcome, Sheet, Tab, Workbook};
use crate::address::{Area, Position};
use crate::format::Markup;
use crate::html::{self, grid};
use crate::look::{Look, without_cues};
use crate::markdown::inline::Script;
use crate::number::Typed;
use crate::package::{attribute, child, elements};
use crate::symbols::SymbolFont;
use crate::{Error, ErrorKind, Format, text};

const MAX_XML_BYTES: usize = 200 << 20;

pub(super) enum Exported {
    Pages(Vec<(Tab, String)>),
    Xml { source: String, tabs: Vec<Tab> },
}

pub(super) fn open(bytes: &[u8], markup: Markup) -> Result<Exported, Error> {
    let mut pages: Vec<String> = match markup {
        Markup::Spreadsheet => return open_xml(bytes),
        Markup::WebPage => vec![html::decode(bytes, None)?.into_owned()],
        Markup::WebArchive => {
            let archive = MessageParser::default().parse(bytes).ok_or_else(|| Error::damaged(Format::Xls))?;
            archive
                .parts
                .iter()
                .filter(|part| part.is_text_html())
                .filter_map(|part| Some(part.text_contents()?.to_owned()))
                .collect()
        }
    };
    let names: Vec<String> = pages.first().into_iter().flat_map(|page| sheet_names(page)).collect();
    // Excel adds a page of frames and one of tabs to the pages of the sheets.
    pages.retain(|page| !page.contains("<frameset") && !page.contains("target=\"frSheet\""));
    if pages.is_empty() {
        let message = "This file only points to sheets that are kept in a folder beside it. Read the pages in that folder, or open it in Excel and save it as .xlsx.";
        return Err(Error::new(ErrorKind::NoContent, message));
    }
    let name = |index: usize| names.get(index).cloned().unwrap_or_else(|| format!("Sheet{}", index + 1));
    Ok(Exported::Pages(
        pages
            .into_iter()
            .enumerate()
            .map(|(index, page)| (Tab { name: name(index), hidden: false }, page))
            .collect(),
    ))
}

/// They stand in a comment, which only Excel reads.
fn sheet_names(page: &str) -> impl Iterator<Item = String> {
    page.split("<x:ExcelWorksheet>").skip(1).filter_map(|sheet| {
        let (name, _) = sheet.split_once("<x:Name>")?.1.split_once('<')?;
        Some(quick_xml::escape::unescape(name.trim()).ok()?.into_owned())
    })
}

fn open_xml(bytes: &[u8]) -> Result<Exported, Error> {
    if bytes.len() > MAX_XML_BYTES {
        return Err(Error::too_large(&format!("it is more than {} MB of XML", MAX_XML_BYTES >> 20)));
    }
    let source = text::decode(bytes, None).trim_start().to_owned();
    let tab = |sheet: Node| Tab {
        name: attribute(sheet, "Name").unwrap_or("Sheet").to_owned(),
        hidden: child(sheet, "WorksheetOptions")
            .and_then(|options| child(options, "Visible")?.text())
            .is_some_and(|state| state.contains("Hidden")),
    };
    let tabs: Vec<Tab> =
        parse(&source).iter().flat_map(|book| elements(book.root(), "Worksheet")).map(tab).collect();
    if tabs.is_empty() { Err(Error::damaged(Format::Xls)) } else { Ok(Exported::Xml { source, tabs }) }
}

fn parse(source: &str) -> Option<Document<'_>> {
    Document::parse_with_options(source, ParsingOptions { allow_dtd: true, ..Default::default() }).ok()
}

impl Workbook for Exported {
    fn tabs(&self) -> Vec<Tab> {
        match self {
            Self::Pages(pages) => pages.iter().map(|(tab, _)| tab.clone()).collect(),
            Self::Xml { tabs, .. } => tabs.clone(),
        }
    }

    fn read(&mut self, index: usize, sheet: &mut Sheet) -> Option<()> {
        match self {
            Self::Pages(pages) => read_page(&pages.get(index)?.1, sheet),
            Self::Xml { source, .. } => {
                let book = parse(source)?;
                read_worksheet(
                    elements(book.root(), "Worksheet").nth(index)?,
                    &Styles::of(book.root_element()),
                    sheet,
                )
            }
        }
    }
}

fn read_page(page: &str, sheet: &mut Sheet) -> Option<()> {
    for cell in grid::cells(page) {
        // A formula that is only a text keeps Excel from dropping the zeros of an account number.
        let text =
            cell.text.strip_prefix("=\"").and_then(|text| text.strip_suffix('"')).unwrap_or(&cell.text);
        // The number behind a date is no amount.
        let number =
            cell.number.filter(|_| Typed::parse(&without_cues(text)).is_some() || text.starts_with('#'));
        sheet.add(cell.area.first, text, number)?;
        sheet.merged.extend((!cell.area.is_one_cell()).then_some(cell.area));
    }
    (!html::is_cut_short(page)).then_some(())
}

struct Styles<'a> {
    index_by_id: HashMap<&'a str, usize>,
    formats: Formats,
}

impl<'a> Styles<'a> {
    fn of(book: Node<'a, '_>) -> Self {
        let nodes: Vec<Node> =
            child(book, "Styles").into_iter().flat_map(|styles| elements(styles, "Style")).collect();
        let index_by_id: HashMap<_, _> = nodes
            .iter()
            .enumerate()
            .filter_map(|(index, style)| Some((attribute(*style, "ID")?, index)))
            .collect();
        let style = |node: &Node<'a, '_>| {
            let parent = attribute(*node, "Parent").and_then(|id| Some(nodes[*index_by_id.get(id)?]));
            let property = |group, name| {
                [Some(*node), parent]
                    .into_iter()
                    .flatten()
                    .find_map(|style| attribute(child(style, group)?, name))
            };
            let look = Look {
                script: property("Font", "VerticalAlign").map_or(Script::Level, Script::named),
                struck: property("Font", "StrikeThrough") == Some("1"),
                font: property("Font", "FontName").and_then(SymbolFont::named),
                ..Look::default()
            };
            Style { format_id: 0, format_code: property("NumberFormat", "Format").map(format_code), look }
        };
        let formats = Formats::new(nodes.iter().map(style), false);
        Self { index_by_id, formats }
    }
}

/// Some formats go by a name.
fn format_code(format: &str) -> &str {
    match format {
        "Fixed" => "0.00",
        "Standard" | "Currency" => "#,##0.00",
        "Euro Currency" => "[$€]#,##0.00",
        "Percent" => "0.00%",
        "Short Time" | "Medium Time" | "Long Time" => "hh:mm:ss",
        "General Number" | "General Date" | "Short Date" | "Medium Date" | "Long Date" | "Scientific"
        | "Yes/No" | "True/False" | "On/Off" => "General",
        code => code,
    }
}

fn read_worksheet(worksheet: Node, styles: &Styles, sheet: &mut Sheet) -> Option<()> {
    let count = |node: Node, name| attribute(node, name).and_then(|count| count.trim().parse::<u32>().ok());
    // Each follows the last, unless it says where it is.
    let stretch = |node: Node, next: &mut u32, more| {
        let first = count(node, "Index").map_or(*next, |index| index.saturating_sub(1));
        let last = first.saturating_add(count(node, more).unwrap_or(0));
        *next = last.saturating_add(1);
        (first, last)
    };
    let (mut next_row, mut next_column) = (0, 0);
    let mut column_styles = Vec::new();
    for line in child(worksheet, "Table").into_iter().flat_map(|table| table.children()) {
        let is_hidden = attribute(line, "Hidden") == Some("1");
        let (next, hidden) = match line.tag_name().name() {
            "Column" => (&mut next_column, &mut sheet.hidden_columns),
            "Row" => (&mut next_row, &mut sheet.hidden_rows),
            _ => continue,
        };
        let (row, last) = stretch(line, next, "Span");
        if is_hidden {
            hidden.add(row, last);
        }
        if line.tag_name().name() == "Column" {
            column_styles.extend(attribute(line, "StyleID").map(|id| (row..=last, id)));
        }
        let mut next_cell = 0;
        for cell in line.children().filter(|cell| cell.tag_name().name() == "Cell") {
            let (column, last_column) = stretch(cell, &mut next_cell, "MergeAcross");
            let at = Position { row, column: column.min(crate::address::COLUMNS) };
            let area = Area {
                first: at,
                last: Position {
                    row: row.saturating_add(count(cell, "MergeDown").unwrap_or(0)),
                    column: last_column,
                },
            };
            sheet.merged.extend((!area.is_one_cell()).then_some(area));
            let of_column = || column_styles.iter().find(|(columns, _)| columns.contains(&column));
            let style = attribute(cell, "StyleID")
                .or(attribute(line, "StyleID"))
                .or_else(|| of_column().map(|(_, id)| *id))
                .and_then(|id| styles.index_by_id.get(id));
            read_cell(cell, at, &styles.formats, style.copied().unwrap_or(usize::MAX), sheet)?;
        }
    }
    Some(())
}

fn read_cell(cell: Node, at: Position, formats: &Formats, style: usize, sheet: &mut Sheet) -> Option<()> {
    if let Some(comment) = child(cell, "Comment") {
        let author = attribute(comment, "Author").unwrap_or_default().to_owned();
        sheet.comments.push(Comment { at, author, text: rich_text(comment) });
    }
    let value = child(cell, "Data").map_or(DataRef::Empty, |data| {
        let text = rich_text(data);
        let typed = match attribute(data, "Type") {
            Some("Number") => text.trim().parse().ok().map(DataRef::Float),
            Some("Boolean") => Some(DataRef::Bool(text == "1")),
            Some("DateTime") => serial(&text)
                .map(|days| DataRef::DateTime(ExcelDateTime::new(days, ExcelDateTimeType::DateTime, false))),
            _ => None,
        };
        typed.unwrap_or(DataRef::String(text))
    });
    formats.add(sheet, at, &value, style)?;
    let Some(formula) = attribute(cell, "Formula") else { return Some(()) };
    let outcome = if value == DataRef::Empty { Outcome::Missing } else { Outcome::Current };
    sheet.add_formula(at, formula.trim_start_matches('='), &value::raw(&value), outcome)
}

/// The tags inside a text are those of HTML.
fn rich_text(data: Node) -> String {
    let piece = |text: Node| {
        let tags = || text.ancestors().take_while(|tag| *tag != data);
        let is_in = |name| tags().any(|tag| tag.tag_name().name() == name);
        let look = Look {
            script: Script::of_shift(f64::from(is_in("Sup")) - f64::from(is_in("Sub"))),
            struck: is_in("S"),
            font: tags().find_map(|tag| attribute(tag, "Face")).and_then(SymbolFont::named),
            ..Look::default()
        };
        look.apply(text.text().unwrap_or_default()).into_owned()
    };
    data.descendants().filter(Node::is_text).map(piece).collect()
}

/// Excel's count of days for a moment like "2026-03-15T09:30:00.000".
fn serial(moment: &str) -> Option<f64> {
    let parts: Vec<f64> = moment
        .trim()
        .trim_end_matches('Z')
        .split(['-', 'T', ':'])
        .map(|part| part.parse().ok())
        .collect::<Option<_>>()?;
    let (&[year, month, day], time) = parts.split_first_chunk()?;
    let fraction: f64 =
        time.iter().zip([24.0, 1440.0, 86_400.0]).map(|(count, in_a_day)| count / in_a_day).sum();
    let days = ssfmt::date_serial::date_to_serial(
        year as i32,
        month as u32,
        day as u32,
        ssfmt::DateSystem::Date1900,
    );
    Some(if year < 1900.0 { fraction } else { days + fraction })
}
