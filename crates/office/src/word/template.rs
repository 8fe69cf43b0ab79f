//! A Word file with `{{Name}}` marks or merge fields, made ready once and then filled in for each of many rows.

use std::sync::LazyLock;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use porchlight_convert::relationships_part;
use regex::{Captures, Regex};
use roxmltree::Node;

use super::controls::Control;
use super::fields::Field;
use super::runs::{content, is_insertion, wrapped};
use super::{PREFIX, dates, stories, value};
use crate::package::{CONTENT_TYPES, Kind, Package};
use crate::text::{Paragraph, Story, drawing};
use crate::xml::{self, Splices};
use crate::{Edited, Error, Result};

/// Stands on both sides of a slot's number. It is from a range that Unicode keeps for such use within a program.
const SLOT: char = '\u{fdd1}';
/// The fields of Word's mail merge that decide something for each row.
const RULES: [&str; 9] =
    ["ADDRESSBLOCK", "GREETINGLINE", "NEXT", "NEXTIF", "SKIPIF", "MERGEREC", "MERGESEQ", "ASK", "FILLIN"];
/// In a link's address, the braces and spaces may be escaped.
static MARK: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"(?i)(?:\{\{|%7b%7b)([^{}\n]{1,200}?)(?:\}\}|%7d%7d)").ok());

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_').remove(b'@');

pub struct Template<'a> {
    package: Package<'a>,
    /// Each part that has slots, and its text.
    parts: Vec<(String, String)>,
    slots: Vec<Slot>,
    language: Option<String>,
}

/// One place for a value.
#[derive(Default)]
struct Slot {
    name: String,
    place: Place,
    /// A merge field's words around a value that is not empty.
    before: String,
    after: String,
    case: Option<fn(&str) -> String>,
    date_format: Option<String>,
    has_number_format: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Place {
    /// Among the children of a run.
    #[default]
    Run,
    /// Where there can be only one line.
    Line,
    /// In a link's address, or as the whole of it.
    InAddress,
    Address,
}

impl<'a> Template<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let (mut package, kind) = Package::open(bytes)?;
        let types = package.text(CONTENT_TYPES)?;
        if !matches!(kind, Kind::Word) || types.contains("macroEnabled") {
            return Err(Error::unsupported(
                "A template is a Word file without macros (.docx or .dotx), or a PDF form.",
            ));
        }
        if types.contains(".template.main+xml") {
            package.set_text(CONTENT_TYPES, types.replace(".template.main+xml", ".document.main+xml"));
        }
        // Or Word would ask for the old list whenever a letter is opened.
        for part in package.related_to_main("settings") {
            package.change_as(&part, PREFIX, |settings, splices| {
                xml::children(settings, "mailMerge").for_each(|merge| splices.remove(merge));
                Ok(())
            })?;
        }
        let mut stories = stories(&mut package);
        stories.extend(drawing::graphics(&mut package, &stories));
        stories.extend(Story::each(package.related_to_main("comments"), "comments"));
        let links: Vec<String> = stories.iter().map(|story| relationships_part(&story.part)).collect();
        let names = stories
            .into_iter()
            .map(|story| story.part)
            .chain(links)
            .chain(package.related("", "core-properties"));

        let language_in = |styles: Node| Ok(xml::elements(styles, "lang").find_map(value).map(String::from));
        let language =
            package.styles_part().map(|part| package.read(&part, language_in)).transpose()?.flatten();
        let mut template = Self { package: package.clone(), parts: Vec::new(), slots: Vec::new(), language };
        for name in names.filter(|name| package.has(name)).collect::<Vec<_>>() {
            let (text, known) = (package.text(&name)?.replace(SLOT, ""), template.slots.len());
            let text = template.with_slots(&text, Self::slot_fields)?;
            let text = template.with_slots(&text, Self::slot_marks)?;
            let text = template.with_slots(&text, |_, root, splices| free_controls(root, splices))?;
            template.parts.extend((template.slots.len() > known).then_some((name, text)));
        }
        if template.slots.is_empty() {
            return Err(Error::invalid(
                "The template has no marks. Put the name of a column where its value belongs, like {{Name}}.",
            ));
        }
        Ok(template)
    }

    /// The name in each mark, in their order.
    pub fn marks(&self) -> impl Iterator<Item = &str> {
        self.slots.iter().map(|slot| &*slot.name)
    }

    /// `values` has one for each of the [`marks`](Self::marks).
    pub fn fill(&self, values: &[&str]) -> Result<Edited> {
        let (mut package, mut notes) = (self.package.clone(), Vec::new());
        for (part, text) in &self.parts {
            let mut filled = String::with_capacity(text.len());
            for (index, stretch) in text.split(SLOT).enumerate() {
                match stretch.parse::<usize>().ok().filter(|_| index % 2 == 1) {
                    Some(number) => {
                        let (slot, value) = (&self.slots[number], *values.get(number).unwrap_or(&""));
                        let date = slot
                            .date_format
                            .as_ref()
                            .map(|format| dates::formatted(value, format, self.language.as_deref()));
                        if !value.is_empty() && (slot.has_number_format || date == Some(None)) {
                            notes.push(format!("The format that the template gives “{}” is not applied, so it reads as it does in the list.", slot.name));
                        }
                        filled += &slot.written(date.flatten().as_deref().unwrap_or(value));
                    }
                    None => filled += stretch,
                }
            }
            package.set_text(part, filled);
        }
        Ok(Edited { bytes: package.save()?, notes })
    }

    fn with_slots(
        &mut self,
        text: &str,
        add: fn(&mut Self, Node, &mut Splices) -> Result<()>,
    ) -> Result<String> {
        let (document, mut splices) = (xml::parse(text)?, Splices::default());
        add(self, document.root_element(), &mut splices)?;
        if is_of_word(document.root_element()) {
            splices.bind(document.root_element(), PREFIX)?;
        }
        splices.apply(text)
    }

    fn add(&mut self, slot: Slot) -> String {
        self.slots.push(slot);
        format!("{SLOT}{}{SLOT}", self.slots.len() - 1)
    }

    fn slot_fields(&mut self, root: Node, splices: &mut Splices) -> Result<()> {
        for field in Field::all(root) {
            let kind = field.kind();
            if RULES.contains(&&*kind) || kind == "MERGEFIELD" && field.is_argument {
                let kind = if field.is_argument { "IF or other field around a merge field" } else { &kind };
                return Err(Error::unsupported(format!(
                    "The template has a rule of Word's mail merge ({kind}), which only Word can work out. Put a column in its place, like {{{{Greeting}}}}."
                )));
            }
            if kind != "MERGEFIELD" {
                continue;
            }
            check_untracked(field.marks[0])?;
            let slot = self.add(Slot::of(&field));
            if field.is_simple() {
                let format = xml::elements(field.marks[0], "rPr").next();
                splices.replace(
                    field.marks[0].range(),
                    format!("<w:r>{}{slot}</w:r>", wrapped("rPr", &xml::children_except(format, &[]))),
                );
                continue;
            }
            let heir = field.result.first().unwrap_or(&field.marks[0]);
            for node in field.marks.iter().chain(&field.result) {
                splices.replace(node.range(), if node == heir { &slot } else { "" });
            }
        }
        Ok(())
    }

    fn slot_marks(&mut self, root: Node, splices: &mut Splices) -> Result<()> {
        for paragraph in Paragraph::all(root) {
            self.slot_paragraph(&paragraph, splices)?;
        }
        for node in root.descendants() {
            let place = match xml::name(node) {
                "instrText" => Place::InAddress,
                "Relationship" if node.attribute("Type").is_some_and(|kind| kind.ends_with("/hyperlink")) => {
                    Place::InAddress
                }
                "docPr" | "cNvPr" | "textpath" | "title" | "subject" => Place::Line,
                _ => continue,
            };
            for attribute in node
                .attributes()
                .filter(|found| ["Target", "descr", "title", "string"].contains(&found.name()))
            {
                self.slotted(attribute.value(), place)
                    .into_iter()
                    .for_each(|text| splices.set_attribute(node, attribute.name(), &text));
            }
            self.slotted(node.text().unwrap_or_default(), place)
                .into_iter()
                .for_each(|text| splices.set_text(node, &text));
        }
        Ok(())
    }

    fn slotted(&mut self, text: &str, place: Place) -> Option<String> {
        let mark = MARK.as_ref().filter(|mark| mark.is_match(text))?;
        let slot = |found: &Captures| {
            let place = if place == Place::InAddress && found[0] == *text { Place::Address } else { place };
            self.add(Slot { name: found[1].replace("%20", " ").trim().to_owned(), place, ..Slot::default() })
        };
        Some(mark.replace_all(text, slot).into_owned())
    }

    /// A value takes the formatting of its mark's name, however Word has cut the mark into runs.
    fn slot_paragraph(&mut self, paragraph: &Paragraph, splices: &mut Splices) -> Result<()> {
        let marks: Vec<Captures> = MARK.iter().flat_map(|mark| mark.captures_iter(&paragraph.text)).collect();
        let marks: Vec<_> = marks.iter().filter_map(|found| found.get(0).zip(found.get(1))).collect();
        let place = if is_of_word(paragraph.node) { Place::Run } else { Place::Line };
        let written = |text: &str| if place == Place::Run { content(text, "t") } else { text.to_owned() };
        for piece in &paragraph.pieces {
            let (mut new, mut at) = (String::new(), piece.range.start);
            for (mark, name) in marks
                .iter()
                .filter(|(mark, _)| mark.start() < piece.range.end && mark.end() > piece.range.start)
            {
                new += &written(&paragraph.text[at..mark.start().max(at)]);
                if piece.range.contains(&name.start()) {
                    check_untracked(piece.node)?;
                    new +=
                        &self.add(Slot { name: name.as_str().trim().to_owned(), place, ..Slot::default() });
                }
                at = mark.end().min(piece.range.end);
            }
            if at > piece.range.start {
                new += &written(&paragraph.text[at..piece.range.end]);
                match place {
                    Place::Run => splices.replace(piece.node.range(), new),
                    _ => splices.set_text(piece.node, &new),
                }
            }
        }
        Ok(())
    }
}

/// And not of a chart or a diagram.
fn is_of_word(node: Node) -> bool {
    node.tag_name().namespace().is_some_and(|namespace| namespace.contains("wordprocessingml"))
}

fn check_untracked(mark: Node) -> Result<()> {
    if mark.ancestors().any(|outer| is_insertion(&outer)) {
        return Err(Error::unsupported(
            "A mark of the template is in a tracked change, whose author would seem to have written every value. Accept the changes first, with edit_document.",
        ));
    }
    Ok(())
}

/// Or Word would show a control's prompt or its linked property in place of the value.
fn free_controls(root: Node, splices: &mut Splices) -> Result<()> {
    for control in Control::all(root).filter(|control| xml::source(control.content).contains(SLOT)) {
        control.setting("dataBinding").into_iter().for_each(|link| splices.remove(link));
        control.drop_prompt(splices);
    }
    Ok(())
}

impl Slot {
    /// As in `MERGEFIELD Title \f " " \* Upper`.
    fn of(field: &Field) -> Self {
        let words: Vec<&str> = field.words().collect();
        let after = |switch: &'static str| {
            words.windows(2).filter(move |pair| pair[0].eq_ignore_ascii_case(switch)).map(|pair| pair[1])
        };
        let case = after(r"\*").find_map(|case| match &*case.to_lowercase() {
            "upper" => Some(str::to_uppercase as fn(&str) -> String),
            "lower" => Some(str::to_lowercase),
            _ => None,
        });
        let name = words.get(1).copied().unwrap_or_default().to_owned();
        Self {
            name,
            place: Place::Run,
            before: after(r"\b").collect(),
            after: after(r"\f").collect(),
            case,
            date_format: after(r"\@").next().map(String::from),
            has_number_format: field.code.contains(r"\#"),
        }
    }

    fn written(&self, value: &str) -> String {
        let mut value = xml::storable(&self.case.map_or_else(|| value.to_owned(), |case| case(value)));
        if !value.is_empty() {
            value = [&*self.before, &value, &self.after].concat();
        }
        let is_safe_address = ["https://", "http://", "mailto:"].iter().any(|start| value.starts_with(start));
        match self.place {
            Place::Run => content(&value, "t"),
            Place::Line => xml::escape(&value.replace('\n', " ")),
            Place::Address if is_safe_address => xml::escape(&value.replace(' ', "%20")),
            Place::Address | Place::InAddress => utf8_percent_encode(&value, ESCAPED).to_string(),
        }
    }
}
