//! A workbook's cell styles. Those in use never change: a cell that needs another format gets a copy.

use std::collections::HashMap;

use roxmltree::Node;

use crate::package::Package;
use crate::xml::{self, Splices};
use crate::{Error, Result};

const GENERAL: u32 = 0;
const TEXT: u32 = 49;
const FIRST_CUSTOM_FORMAT: u32 = 164;
/// The lists of a stylesheet in their order, with the least that each of the needed ones holds.
const LISTS: [(&str, &str); 11] = [
    ("numFmts", ""),
    ("fonts", r#"<font><sz val="11"/><name val="Calibri"/></font>"#),
    (
        "fills",
        r#"<fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>"#,
    ),
    ("borders", "<border/>"),
    ("cellStyleXfs", ""),
    ("cellXfs", r#"<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>"#),
    ("cellStyles", ""),
    ("dxfs", ""),
    ("tableStyles", ""),
    ("colors", ""),
    ("extLst", ""),
];

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Style {
    /// The style of the file that this one is, or is a copy of.
    base: usize,
    format: u32,
    locked: bool,
    font: Font,
    fill: Option<Fill>,
}

/// How a font differs from that of the base.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Font {
    pub bold: Option<bool>,
    pub color: Option<Rgb>,
}

pub type Rgb = [u8; 3];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Fill {
    Clear,
    Solid(Rgb),
}

/// What is to change of a cell's style.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Restyling {
    pub format: Option<u32>,
    pub font: Font,
    pub fill: Option<Fill>,
}

impl Font {
    fn over(self, earlier: Self) -> Self {
        Self { bold: self.bold.or(earlier.bold), color: self.color.or(earlier.color) }
    }
}

impl Restyling {
    pub fn over(self, earlier: Self) -> Self {
        Self {
            format: self.format.or(earlier.format),
            font: self.font.over(earlier.font),
            fill: self.fill.or(earlier.fill),
        }
    }
}

pub struct Styles {
    all: Vec<Style>,
    /// How many of `all` the file has.
    stored: usize,
    codes: HashMap<u32, String>,
    new_codes: Vec<u32>,
}

impl Styles {
    pub fn read(package: &mut Package) -> Result<Self> {
        let (mut all, mut codes) = (Vec::new(), HashMap::new());
        if let Some(part) = package.styles_part() {
            package.read(&part, |root| {
                all.extend(entries(root, "cellXfs").enumerate().map(|(base, xf)| {
                    Style {
                        base,
                        format: xml::number(xf, "numFmtId").unwrap_or(GENERAL),
                        locked: xml::child(xf, "protection")
                            .is_none_or(|own| !own.has_attribute("locked") || xml::is_on(own, "locked")),
                        ..Style::default()
                    }
                }));
                let code = |node: Node| {
                    Some((xml::number(node, "numFmtId")?, node.attribute("formatCode")?.to_owned()))
                };
                codes.extend(xml::elements(root, "numFmt").filter_map(code));
                Ok(())
            })?;
        }
        if all.is_empty() {
            all.push(Style { locked: true, ..Style::default() });
        }
        Ok(Self { stored: all.len(), all, codes, new_codes: Vec::new() })
    }

    fn get(&self, index: u32) -> Style {
        *self.all.get(index as usize).unwrap_or(&self.all[0])
    }

    pub fn is_locked(&self, index: u32) -> bool {
        self.get(index).locked
    }

    pub fn is_text(&self, index: u32) -> bool {
        self.get(index).format == TEXT || self.code(index) == Some("@")
    }

    fn code(&self, index: u32) -> Option<&str> {
        self.codes.get(&self.get(index).format).map(String::as_str)
    }

    fn is_general(&self, index: u32) -> bool {
        self.code(index)
            .map_or(self.get(index).format == GENERAL, |code| code.eq_ignore_ascii_case("general"))
    }

    fn is_date(&self, index: u32) -> bool {
        let Some(code) = self.code(index) else {
            return matches!(self.get(index).format, 14..=22 | 27..=36 | 45..=47 | 50..=58);
        };
        // Quotes hold literal text, and brackets hold colours and currencies.
        let unquoted: String = code.split('"').step_by(2).collect();
        let bare: String = unquoted.split(['[', ']']).step_by(2).collect();
        !bare.contains(['#', '?']) && bare.to_lowercase().contains(['d', 'm', 'y', 'h'])
    }

    /// The style for a number written as `format`. A cell's own number format wins.
    pub fn for_number(&mut self, index: u32, format: Option<&str>) -> u32 {
        match format {
            Some(code) if self.is_general(index) || self.is_date(index) => self.with_code(index, code),
            None if self.is_date(index) => self.index_of(Style { format: GENERAL, ..self.get(index) }),
            _ => index,
        }
    }

    pub fn for_date(&mut self, index: u32, format: &str) -> u32 {
        if self.is_date(index) { index } else { self.with_code(index, format) }
    }

    pub fn show(&self, index: u32, number: f64, counts_from_1904: bool) -> String {
        porchlight_convert::shown_number(number, self.get(index).format, self.code(index), counts_from_1904)
    }

    pub fn restyled(&mut self, index: u32, change: Restyling) -> u32 {
        let old = self.get(index);
        let format = change.format.unwrap_or(old.format);
        let new = Style { format, font: change.font.over(old.font), fill: change.fill.or(old.fill), ..old };
        if new == old { index } else { self.index_of(new) }
    }

    /// The number under which the workbook knows a format's code.
    pub fn format_id(&mut self, code: &str) -> u32 {
        if code.eq_ignore_ascii_case("general") {
            return GENERAL;
        }
        let added = self.new_codes.iter().copied().find(|id| self.codes[id] == code);
        added.unwrap_or_else(|| {
            let id = self.codes.keys().map(|id| id.saturating_add(1)).fold(FIRST_CUSTOM_FORMAT, u32::max);
            self.codes.insert(id, code.to_owned());
            self.new_codes.push(id);
            id
        })
    }

    fn with_code(&mut self, index: u32, code: &str) -> u32 {
        let format = self.format_id(code);
        self.index_of(Style { format, ..self.get(index) })
    }

    fn index_of(&mut self, style: Style) -> u32 {
        let known = self.all[self.stored..].iter().position(|added| *added == style);
        let index = known.map_or(self.all.len(), |nth| self.stored + nth);
        self.all.extend(known.is_none().then_some(style));
        index as u32
    }

    pub fn save(&self, package: &mut Package) -> Result<()> {
        let added = &self.all[self.stored..];
        if added.is_empty() {
            return Ok(());
        }
        let part = match package.styles_part() {
            Some(part) => part,
            None => package.add_styles("spreadsheetml.styles", "styleSheet")?,
        };
        for (list, least) in LISTS.iter().filter(|(_, least)| !least.is_empty()) {
            package.change(&part, |root, splices| {
                if entries(root, list).next().is_none() {
                    extend(
                        root,
                        list,
                        &least.split_inclusive("</fill>").map(String::from).collect::<Vec<_>>(),
                        splices,
                    );
                }
                Ok(())
            })?;
        }
        package.change(&part, |root, splices| {
            let code =
                |id| format!(r#"<numFmt numFmtId="{id}" formatCode="{}"/>"#, xml::escape(&self.codes[id]));
            extend(root, "numFmts", &self.new_codes.iter().map(code).collect::<Vec<_>>(), splices);
            let (mut fonts, mut fills, mut copies) = (Vec::new(), Vec::new(), Vec::new());
            let number_in = |list: &str, added: &mut Vec<String>, entry: String| {
                let known = added.iter().position(|other| *other == entry);
                let number = entries(root, list).count() + known.unwrap_or(added.len());
                added.extend(known.is_none().then_some(entry));
                number.to_string()
            };
            for style in added {
                let base = entries(root, "cellXfs").nth(style.base).ok_or_else(Error::damaged)?;
                let base_font = entries(root, "fonts").nth(xml::number(base, "fontId").unwrap_or(0) as usize);
                let font = (style.font != Font::default())
                    .then(|| number_in("fonts", &mut fonts, font_xml(base_font, style.font)));
                let fill = style.fill.map(|fill| number_in("fills", &mut fills, fill_xml(fill)));
                let format = style.format.to_string();
                let mut changed = vec![("numFmtId", Some(&*format)), ("applyNumberFormat", Some("1"))];
                changed.extend(
                    font.iter().flat_map(|font| [("fontId", Some(&**font)), ("applyFont", Some("1"))]),
                );
                changed.extend(
                    fill.iter().flat_map(|fill| [("fillId", Some(&**fill)), ("applyFill", Some("1"))]),
                );
                copies.push(
                    xml::start_tag(base, &changed)
                        + &xml::children_except(Some(base), &[])
                        + &xml::end_tag(base),
                );
            }
            for (list, added) in [("fonts", fonts), ("fills", fills), ("cellXfs", copies)] {
                extend(root, list, &added, splices);
            }
            Ok(())
        })
    }
}

fn font_xml(base: Option<Node>, font: Font) -> String {
    /// What Excel writes after a font's colour.
    const LATER: [&str; 4] = ["name", "family", "charset", "scheme"];
    let is_kept = |node: &Node| match xml::name(*node) {
        "b" => font.bold.is_none(),
        "color" => font.color.is_none(),
        _ => node.is_element(),
    };
    let kept = base.into_iter().flat_map(|base| base.children()).filter(is_kept);
    let (later, earlier): (Vec<Node>, Vec<Node>) = kept.partition(|node| LATER.contains(&xml::name(*node)));
    let [earlier, later] =
        [earlier, later].map(|nodes| nodes.into_iter().map(xml::source).collect::<String>());
    let color = font.color.map(|color| format!(r#"<color rgb="{}"/>"#, opaque(color))).unwrap_or_default();
    format!("<font>{}{earlier}{color}{later}</font>", if font.bold == Some(true) { "<b/>" } else { "" })
}

fn fill_xml(fill: Fill) -> String {
    match fill {
        Fill::Clear => r#"<fill><patternFill patternType="none"/></fill>"#.into(),
        Fill::Solid(color) => format!(
            r#"<fill><patternFill patternType="solid"><fgColor rgb="{}"/><bgColor indexed="64"/></patternFill></fill>"#,
            opaque(color)
        ),
    }
}

fn opaque([red, green, blue]: Rgb) -> String {
    format!("FF{red:02X}{green:02X}{blue:02X}")
}

fn entries<'a, 'i>(root: Node<'a, 'i>, list: &str) -> impl Iterator<Item = Node<'a, 'i>> {
    xml::children(root, list).flat_map(|list| list.children()).filter(Node::is_element)
}

fn extend(root: Node, list: &str, added: &[String], splices: &mut Splices) {
    let count = entries(root, list).count() + added.len();
    match xml::child(root, list) {
        _ if added.is_empty() => {}
        Some(node) => {
            splices.set_attribute(node, "count", &count.to_string());
            splices.append(node, &added.concat());
        }
        None => {
            let later: Vec<&str> =
                LISTS.iter().map(|(name, _)| *name).skip_while(|name| *name != list).collect();
            splices.insert_before(
                root,
                &later,
                &format!(r#"<{list} count="{count}">{}</{list}>"#, added.concat()),
            );
        }
    }
}
