//! Fills in a form by the names of its fields: content controls, and the form fields of older versions of Word.

use porchlight_convert::{shorten, tick_called};
use roxmltree::Node;

use super::cells::{Meant, Tables};
use super::controls::{Control, no_such_choice};
use super::fields::Field;
use super::runs::{TRACKED_FOR_CREDIT, Tracker, Written, in_own_run};
use super::{Document, PREFIX, dates, is_locked, protection, set_attribute, value};
use crate::text::{Paragraph, Segment, is_spare_copy};
use crate::xml::{self, Splices};
use crate::{Error, ErrorKind, Result, counted};

const MAX_LISTED_CHARS: usize = 6000;
const MAX_LABEL_CHARS: usize = 60;

enum Blank<'a, 'i> {
    Control(Control<'a, 'i>),
    /// With its settings.
    Old(Field<'a, 'i>, Node<'a, 'i>),
}

/// What a blank goes by: the names that its author gave it, and the words beside it.
struct Names {
    given: Vec<String>,
    label: String,
}

impl Document<'_, '_> {
    pub(super) fn set_field(&mut self, name: &str, value: &str) -> Result<Vec<String>> {
        let Self { package, prose, stories, tracker, .. } = self;
        prose.release(package);
        let mut all = Vec::new();
        for story in stories.iter() {
            package.read(&story.part, |root| {
                all.extend(
                    Blank::all(root).iter().filter(|blank| !is_spare_copy(blank.start())).map(Blank::names),
                );
                Ok(())
            })?;
        }
        let Some(is_meant) = meaning(name, &all)? else { return self.fill_cell(name, value, &all) };
        let (value, mut shown, mut tracked) = (xml::storable(value), String::new(), false);
        for story in stories.iter() {
            package.change_as(&story.part, PREFIX, |root, splices| {
                for blank in Blank::all(root).iter().filter(|blank| is_meant(&blank.names())) {
                    shown = blank.fill(&value, tracker, &mut tracked, splices)?;
                }
                Ok(())
            })?;
        }
        let places = all.iter().filter(|names| is_meant(names)).count();
        let places = if places > 1 { format!(" (in {})", counted(places, "place")) } else { String::new() };
        Ok([format!("{name}: {shown}{places}")]
            .into_iter()
            .chain(tracked.then(|| TRACKED_FOR_CREDIT.into()))
            .collect())
    }

    /// For a name that none of the real `fields` has.
    fn fill_cell(&mut self, name: &str, value: &str, fields: &[Names]) -> Result<Vec<String>> {
        let Self { package, stories, tracker, .. } = self;
        let (is_open, wanted, mut note) = (!protection::is_for_forms(package)?, key(name), String::new());
        let text = match value {
            "true" => "X".into(),
            "false" => "".into(),
            text => xml::storable(text),
        };
        package.change_as(&stories[0].part, PREFIX, |root, splices| {
            let tables = if is_open { Tables::of(root) } else { Tables::default() };
            let described = |spot| tables.described(spot);
            match tables.meant(|known| key(known) == wanted.trim_end_matches([':', '*', ' '])) {
                Meant::One(spot) => {
                    tables.fill(spot, &text, tracker, splices);
                    note = format!("{}: {}", described(spot), if text.is_empty() { "left empty" } else { &text });
                    Ok(())
                }
                Meant::Unsure(spots) if spots.is_empty() => Err(no_such_field(listed(
                    fields.iter().map(Names::described).chain(tables.blanks().map(described)),
                ))),
                Meant::Unsure(spots) => Err(Error::new(
                    ErrorKind::SeveralMatches,
                    "It is not certain which cell that label belongs to. Give the place of one of these empty cells as `field`, without the brackets. If its cell is already filled in, use oldText and newText.",
                )
                .with_excerpt(listed(spots.into_iter().map(described)))),
            }
        })?;
        Ok(vec![note])
    }
}

fn key(name: &str) -> String {
    name.trim().trim_end_matches(':').trim().to_lowercase()
}

fn listed(names: impl Iterator<Item = String>) -> String {
    shorten(&names.collect::<Vec<_>>().join("; "), MAX_LISTED_CHARS)
}

fn no_such_field(others: String) -> Error {
    if others.is_empty() {
        return Error::invalid(
            "This document has no form fields or empty table cells. Change its text with oldText and newText.",
        );
    }
    let message = "There is no field or empty cell of that name. Give one of these, without the brackets. For a cell that is already filled in, or any other text, use oldText and newText.";
    Error::new(ErrorKind::NoMatch, message).with_excerpt(others)
}

/// Blanks that were given one name are one field. A label must be that of only one.
fn meaning(wanted: &str, all: &[Names]) -> Result<Option<impl Fn(&Names) -> bool + use<>>> {
    let wanted = key(wanted);
    let by_name = all.iter().any(|names| names.given.iter().any(|name| key(name) == wanted));
    let is_meant = move |names: &Names| match by_name {
        true => names.given.iter().any(|name| key(name) == wanted),
        false => {
            !wanted.is_empty()
                && [names.label.clone(), names.described()].iter().any(|name| key(name) == wanted)
        }
    };
    let meant: Vec<&Names> = all.iter().filter(|names| is_meant(names)).collect();
    match meant[..] {
        [] => Ok(None),
        [first, ..]
            if meant.iter().any(|other| {
                other.given != first.given && !by_name || other.given.is_empty() && meant.len() > 1
            }) =>
        {
            let message =
                "Several fields go by that name. Give another of its names, or use oldText and newText.";
            Err(Error::new(ErrorKind::SeveralMatches, message)
                .with_excerpt(listed(meant.into_iter().map(Names::described))))
        }
        _ => Ok(Some(is_meant)),
    }
}

impl Names {
    fn described(&self) -> String {
        match self.given.first() {
            Some(name) if self.label.is_empty() || self.label == *name => name.clone(),
            Some(name) => format!("{name} ({})", self.label),
            None => self.label.clone(),
        }
    }
}

impl<'a, 'i> Blank<'a, 'i> {
    fn all(root: Node<'a, 'i>) -> Vec<Self> {
        let old = Field::all(root).into_iter().filter_map(|field| {
            xml::child(field.marks[0], "ffData").map(|settings| Self::Old(field, settings))
        });
        let mut all: Vec<Self> = Control::all(root).map(Self::Control).chain(old).collect();
        all.sort_by_key(|blank| blank.start().range().start);
        all
    }

    fn start(&self) -> Node<'a, 'i> {
        match self {
            Self::Control(control) => control.node,
            Self::Old(field, _) => field.marks[0],
        }
    }

    fn names(&self) -> Names {
        let (settings, tick_box, keys) = match self {
            Self::Control(control) => (control.settings, "checkbox", ["alias", "tag"]),
            Self::Old(_, settings) => (*settings, "checkBox", ["name", "statusText"]),
        };
        let given = keys
            .into_iter()
            .filter_map(|key| value(xml::child(settings, key)?))
            .filter(|name| !name.is_empty());
        let label = label(self.start(), xml::child(settings, tick_box).is_some());
        Names {
            given: given.map(String::from).collect(),
            label: shorten(label.trim().trim_end_matches(':').trim(), MAX_LABEL_CHARS),
        }
    }

    /// Returns what it now shows.
    fn fill(
        &self,
        given: &str,
        tracker: &mut Tracker,
        tracked: &mut bool,
        splices: &mut Splices,
    ) -> Result<String> {
        let is_ticked = || {
            tick_called(given).ok_or_else(|| Error::invalid("That field is a tick box. Give true or false."))
        };
        let same = |choice: &str| choice.trim().to_lowercase() == given.trim().to_lowercase();
        let (text, old) = match self {
            Self::Control(control) if is_locked(control.content) => {
                return Err(Error::protected("That field"));
            }
            Self::Control(control) if given.is_empty() && control.setting("showingPlcHdr").is_some() => {
                return Ok(String::new());
            }
            Self::Control(control)
                if given.contains('\n')
                    && control.setting("text").is_some_and(|text| !xml::is_on(text, "multiLine")) =>
            {
                return Err(Error::invalid(
                    "That field holds only one line. Give the value without line breaks.",
                ));
            }
            Self::Control(control) => {
                let chosen =
                    control.choices().into_iter().find(|(shown, stored)| same(shown) || same(stored));
                let text = match chosen {
                    Some((shown, _)) => shown.to_owned(),
                    None if control.setting("checkbox").is_some() => control.sign(is_ticked()?).to_string(),
                    None => {
                        let language = xml::elements(control.settings, "lid").find_map(value);
                        control
                            .date_format()
                            .and_then(|format| dates::formatted(given, format, language))
                            .unwrap_or_else(|| given.to_owned())
                    }
                };
                let pieces = control
                    .paragraphs()
                    .into_iter()
                    .flat_map(|paragraph| paragraph.pieces)
                    .map(|piece| piece.node);
                (text, pieces.chain(xml::elements(control.content, "sym")).collect())
            }
            Self::Old(field, _) if tracker.is_on && field.kind() != "FORMTEXT" => {
                return Err(Error::invalid(
                    "Word cannot track a change to that kind of tick box or list. Set it without trackChanges.",
                ));
            }
            Self::Old(field, settings) => {
                if let Some(tick) = xml::child(*settings, "checkBox") {
                    set_answer(tick, "checked", usize::from(is_ticked()?), &[], splices);
                    return Ok(if is_ticked()? { "☒" } else { "☐" }.into());
                }
                if let Some(list) = xml::child(*settings, "ddList") {
                    let choices: Vec<&str> = xml::children(list, "listEntry").filter_map(value).collect();
                    let chosen = choices
                        .iter()
                        .position(|choice| same(choice))
                        .ok_or_else(|| no_such_choice(choices.iter().copied()))?;
                    set_answer(list, "result", chosen, &["default", "listEntry"], splices);
                    return Ok(choices[chosen].to_owned());
                }
                let longest =
                    xml::elements(*settings, "maxLength").find_map(|limit| xml::number(limit, "val"));
                if let Some(longest) =
                    longest.filter(|longest| (1..given.chars().count()).contains(&(*longest as usize)))
                {
                    return Err(Error::invalid(format!(
                        "That field holds {longest} characters at most. Shorten the value."
                    )));
                }
                (given.to_owned(), field.result.clone())
            }
        };
        *tracked |=
            tracker.crediting(old.iter().copied(), |tracker| self.show(&text, &old, tracker, splices));
        Ok(text)
    }

    fn show(&self, text: &str, old: &[Node], tracker: &mut Tracker, splices: &mut Splices) {
        for (index, piece) in old.iter().enumerate() {
            let removed = piece.text().unwrap_or(if xml::name(*piece) == "tab" { "\t" } else { "\n" });
            let segments = [Segment::Removed(removed), Segment::Added(if index == 0 { text } else { "" })];
            tracker.rewrite(*piece, &segments, splices);
        }
        match self {
            _ if !old.is_empty() => {}
            Self::Control(control) => {
                let holder = xml::elements(control.content, "p").next().unwrap_or(control.content);
                splices.append(holder, &tracker.new_run(Some(control.settings), text));
            }
            Self::Old(field, _) => {
                let is_divided =
                    field.marks.iter().any(|mark| xml::attribute(*mark, "fldCharType") == Some("separate"));
                let divider =
                    if is_divided { "" } else { r#"<w:r><w:fldChar w:fldCharType="separate"/></w:r>"# };
                let end = field.marks[field.marks.len() - 1];
                let result =
                    Written::New(format!("{divider}{}", tracker.new_run(field.marks[0].parent(), text)));
                tracker.split_run(
                    end,
                    vec![result, Written::Old(in_own_run(end, xml::source(end)))],
                    splices,
                );
            }
        }
    }
}

fn set_answer(settings: Node, name: &str, answer: usize, later: &[&str], splices: &mut Splices) {
    match xml::child(settings, name) {
        Some(old) => set_attribute(old, "val", Some(&answer.to_string()), splices),
        None => splices.insert_before(settings, later, &format!(r#"<w:{name} w:val="{answer}"/>"#)),
    }
}

/// The words between a blank and the one before it, or for a tick box first those after it. Else the cell before.
fn label(blank: Node, is_tick_box: bool) -> String {
    let mut beside = [String::new(), String::new()];
    if let Some(paragraph) = xml::enclosing(blank, "p") {
        let is_blank = |node: &Node| xml::name(*node) == "sdt" || xml::child(*node, "ffData").is_some();
        let starts: Vec<usize> =
            paragraph.descendants().filter(is_blank).map(|other| other.range().start).collect();
        let own = starts.partition_point(|start| *start < blank.range().start);
        let answers: Vec<Node> = Field::all(paragraph).into_iter().flat_map(|field| field.result).collect();
        let whole = Paragraph::of(paragraph);
        for piece in &whole.pieces {
            let is_answer = answers.contains(&piece.node)
                || xml::enclosing(piece.node, "sdt")
                    .is_some_and(|control| control.range().start > paragraph.range().start);
            let side = starts.partition_point(|start| *start < piece.node.range().start).checked_sub(own);
            if let Some(words) = side.and_then(|side| beside.get_mut(side)).filter(|_| !is_answer) {
                words.push_str(&whole.text[piece.range.clone()]);
            }
        }
    }
    if is_tick_box {
        beside.reverse();
    }
    let cell = xml::enclosing(blank, "tc")
        .unwrap_or(blank)
        .prev_sibling_element()
        .filter(|cell| xml::name(*cell) == "tc");
    let in_cell = cell
        .into_iter()
        .flat_map(Paragraph::all)
        .map(|paragraph| paragraph.text)
        .collect::<Vec<_>>()
        .join(" ");
    let [near, far] = beside;
    [near, in_cell, far].into_iter().find(|words| words.contains(char::is_alphanumeric)).unwrap_or_default()
}
