//! Draws the values of fields, so that every viewer shows them alike and in any script.
//!
//! Each value is set as a page of a scratch document, whose content becomes the field's picture.

use lopdf::{Dictionary, Document, Object, ObjectId, Stream, dictionary};
use porchlight_convert::survive;
use rdocx::{Alignment, Length, TabAlignment};

use super::field::{Field, Filling, flag};
use super::set;
use crate::binder::Copier;
use crate::mending::mended;
use crate::objects::{Lookup, spelled};
use crate::setting::{self, Run};
use crate::{Result, damaged, invalid};

/// All in points.
const PAGE_SIDE: f64 = 1500.0;
const PADDING: f64 = 2.0;
const USUAL_SIZE: f64 = 10.0;
const SMALLEST_SIZE: f64 = 4.0;
const SMALLEST_EASY_SIZE: f64 = 6.5;
/// Of the size of a font.
const LINE_HEIGHT: f64 = 1.15;
const CAPITAL_HEIGHT: f64 = 0.7;

/// One value in one place.
struct Slot<'f> {
    field: &'f Field,
    widget: ObjectId,
    text: String,
    /// As the text runs.
    width: f64,
    height: f64,
    quarter_turns: i64,
    size: f64,
    font: &'static str,
    alignment: Alignment,
}

/// Returns notes on what does not show as it should.
pub fn draw_texts(
    filled: &[(&Field, &Filling)],
    form: &Dictionary,
    document: &mut Document,
) -> Result<Vec<String>> {
    let places = filled.iter().flat_map(|(field, filling)| {
        field.widgets.iter().map(move |(widget, _)| (*field, *filling, *widget))
    });
    let mut slots: Vec<Slot> = places
        .filter_map(|(field, filling, widget)| Slot::of(field, filling, widget, form, document))
        .collect();
    if slots.is_empty() {
        return Ok(Vec::new());
    }
    let (scratch, layout) = loop {
        let scratch = scratch_document(&slots);
        let layout = survive(|| scratch.layout().ok()).flatten().ok_or_else(setting::not_set)?;
        let mut all_fit = layout.layout.pages.len() == slots.len();
        for (slot, page) in slots.iter_mut().zip(&layout.layout.pages) {
            if !slot.holds(&setting::runs(page)) {
                if slot.size <= SMALLEST_SIZE {
                    return Err(invalid(format!(
                        "The value is too long to be read in the field “{}”. Shorten it.",
                        slot.field.name
                    )));
                }
                (slot.size, all_fit) = ((slot.size * 1.8).floor().max(2.0 * SMALLEST_SIZE) / 2.0, false);
            }
        }
        if all_fit {
            break (scratch, layout);
        }
        if layout.layout.pages.len() != slots.len() {
            return Err(invalid("A value is far too long for its field. Shorten it."));
        }
    };
    let set_pages =
        mended(&survive(|| scratch.to_pdf().ok()).flatten().ok_or_else(setting::not_set)?, &layout.layout)?;
    let mut copier = Copier::new(&set_pages, &set_pages.pages, document);
    let resources = set_pages
        .pages
        .iter()
        .map(|page| copier.resources(set_pages.document.inherited(*page, "Resources"), &[]));
    let resources = resources.collect::<Result<Vec<_>>>()?;
    copier.finish()?;
    for (((slot, page), frame), resources) in
        slots.iter().zip(&set_pages.pages).zip(&layout.layout.pages).zip(resources)
    {
        let baseline = setting::runs(frame).first().map_or(0.0, |run| run.baseline);
        let picture = slot
            .picture(&set_pages.document.get_page_content(*page), baseline, resources, document)
            .ok_or_else(damaged)?;
        let picture = document.add_object(picture);
        set(document, slot.widget, "AP", dictionary! { "N" => picture });
    }
    let small = slots.iter().filter(|slot| slot.size < SMALLEST_EASY_SIZE).map(|slot| {
        format!(
            "To fit, “{}” is set in very small type. A shorter value would be easier to read.",
            slot.field.name
        )
    });
    Ok(setting::missing_glyphs(&layout.layout).into_iter().chain(small).collect())
}

fn scratch_document(slots: &[Slot]) -> rdocx::Document {
    let (mut scratch, none) = (rdocx::Document::new(), Length::pt(0.0));
    scratch.set_page_size(Length::pt(PAGE_SIDE), Length::pt(PAGE_SIDE));
    scratch.set_margins(none, none, none, none);
    for (index, slot) in slots.iter().enumerate() {
        let mut paragraph = scratch
            .add_paragraph("")
            .page_break_before(index > 0)
            .space_after(none)
            .line_spacing(slot.size * LINE_HEIGHT)
            .indent_right(Length::pt(PAGE_SIDE - slot.room()));
        if let Some(cells) = slot.cells() {
            for cell in 0..slot.text.chars().count() {
                paragraph = paragraph.add_tab_stop(
                    TabAlignment::Center,
                    Length::pt(slot.width * (cell as f64 + 0.5) / cells as f64),
                );
            }
            for letter in slot.text.chars() {
                paragraph.add_run("").size(slot.size).add_tab();
                paragraph.add_run(&letter.to_string()).font(slot.font).size(slot.size);
            }
            continue;
        }
        paragraph = paragraph.alignment(slot.alignment);
        for (number, line) in slot.text.lines().enumerate() {
            if number > 0 {
                paragraph.add_line_break();
            }
            paragraph.add_run(line).font(slot.font).size(slot.size);
        }
    }
    scratch
}

impl<'f> Slot<'f> {
    /// `None` for a widget that has no room to show anything.
    fn of(
        field: &'f Field,
        filling: &Filling,
        widget: ObjectId,
        form: &Dictionary,
        document: &Document,
    ) -> Option<Self> {
        let own = document.get_dictionary(widget).ok()?;
        let setting = |key| {
            document
                .inherited(widget, key)
                .and_then(|value| document.resolved(value))
                .or_else(|| document.entry(form, key))
        };
        let quarter_turns = document
            .dictionary(own, "MK")
            .and_then(|look| document.entry(look, "R")?.as_i64().ok())
            .unwrap_or(0)
            .rem_euclid(360)
            / 90;
        let (across, up) = size_of(own, document)
            .filter(|(across, up)| across.min(*up) > PADDING && across.max(*up) < PAGE_SIDE)?;
        let (width, height) = if quarter_turns % 2 == 1 { (up, across) } else { (across, up) };
        // Like "/Helv 12 Tf 0 g", where a size of 0 is to fit the field.
        let style = setting("DA").and_then(spelled).unwrap_or_default().to_lowercase();
        let stated = style
            .split("tf")
            .next()
            .and_then(|font| font.split_whitespace().last()?.parse::<f64>().ok())
            .filter(|size| *size > 0.0);
        let text = match filling.shown.replace("\r\n", "\n").replace(['\r'], "\n").replace('\t', " ") {
            text if field.has(flag::PASSWORD) => "*".repeat(text.chars().count()),
            text if field.has(flag::MULTILINE) => text,
            text => text.replace('\n', " "),
        };
        Some(Self {
            field,
            widget,
            text,
            width,
            height,
            quarter_turns,
            size: (stated.unwrap_or(USUAL_SIZE).min(height - 1.0).max(SMALLEST_SIZE) * 2.0).floor() / 2.0,
            font: [("/cour", "Courier New"), ("/ti", "Times New Roman")]
                .into_iter()
                .find(|(start, _)| style.contains(start))
                .map_or("Arial", |font| font.1),
            alignment: match setting("Q").and_then(|alignment| alignment.as_i64().ok()) {
                Some(1) => Alignment::Center,
                Some(2) => Alignment::Right,
                _ => Alignment::Left,
            },
        })
    }

    /// How many boxes it has, if it has one for each letter.
    fn cells(&self) -> Option<usize> {
        self.field.max_length.filter(|_| self.field.has(flag::COMB))
    }

    fn room(&self) -> f64 {
        if self.cells().is_some() { PAGE_SIDE } else { (self.width - 2.0 * PADDING).max(1.0) }
    }

    fn holds(&self, runs: &[Run]) -> bool {
        let shown = || runs.iter().filter(|run| !run.text.trim().is_empty());
        let depth = shown().map(|run| run.baseline - runs[0].baseline).fold(0.0, f64::max);
        let spare = if self.field.has(flag::MULTILINE) {
            self.height - PADDING - self.size * LINE_HEIGHT
        } else {
            0.0
        };
        depth <= spare.max(1.0) && shown().all(|run| run.end <= self.room() + PADDING)
    }

    /// `baseline` is that of the first line of `page`, from its top.
    fn picture(&self, page: &[u8], baseline: f64, resources: Object, document: &Document) -> Option<Stream> {
        let Self { width, height, size, .. } = *self;
        let centred = (height - size * CAPITAL_HEIGHT) / 2.0;
        let wanted = if self.field.has(flag::MULTILINE) {
            centred.max(height - PADDING - size * 0.9)
        } else {
            centred
        };
        let (right, up) = (if self.cells().is_some() { 0.0 } else { PADDING }, wanted + baseline - PAGE_SIDE);
        let frame = frame(document.get_dictionary(self.widget).ok()?, (width, height), document);
        let start = format!("{frame}/Tx BMC q 0 0 {width} {height} re W n 1 0 0 1 {right} {up} cm\n");
        let mut picture = drawing((width, height), [start.as_bytes(), page, b"\nQ EMC"].concat());
        let (cosine, sine) = [(1, 0), (0, 1), (-1, 0), (0, -1)][self.quarter_turns as usize];
        picture.dict.set("Matrix", [cosine, sine, -sine, cosine, 0, 0].map(Object::from).to_vec());
        picture.dict.set("Resources", resources);
        Some(picture)
    }
}

/// Draws a tick for each box that leaves that to the viewer.
pub fn provide_ticks(field: &Field, document: &mut Document) {
    for (widget, when_on) in &field.widgets {
        let Some(own) = document.get_dictionary(*widget).ok() else { continue };
        let is_drawn = document
            .dictionary(own, "AP")
            .and_then(|looks| document.dictionary(looks, "N"))
            .is_some_and(|looks| looks.has(when_on));
        let Some(size @ (width, height)) = size_of(own, document).filter(|_| !is_drawn) else { continue };
        let empty = frame(own, size, document);
        let ticked =
            format!("{empty}q {width} 0 0 {height} 0 0 cm 0 G 0.12 w 0.2 0.5 m 0.42 0.25 l 0.8 0.78 l S Q");
        let [empty, ticked] =
            [empty, ticked].map(|content| document.add_object(drawing(size, content.into())));
        set(
            document,
            *widget,
            "AP",
            dictionary! { "N" => dictionary! { "Off" => empty, when_on.clone() => ticked } },
        );
    }
}

fn size_of(widget: &Dictionary, document: &Document) -> Option<(f64, f64)> {
    let [left, bottom, right, top] = numbers(widget, "Rect", document)[..] else { return None };
    Some(((right - left).abs(), (top - bottom).abs()))
}

fn numbers(dictionary: &Dictionary, key: &str, document: &Document) -> Vec<f64> {
    document
        .list(dictionary, key)
        .iter()
        .filter_map(|number| document.resolved(number)?.as_float().ok())
        .map(f64::from)
        .collect()
}

/// A widget's background and border.
fn frame(widget: &Dictionary, (width, height): (f64, f64), document: &Document) -> String {
    let color = |key, operators: [&str; 3]| {
        let parts = numbers(document.dictionary(widget, "MK")?, key, document);
        let operator = operators[[1, 3, 4].iter().position(|count| *count == parts.len())?];
        Some(format!("{} {operator}", parts.iter().map(f64::to_string).collect::<Vec<_>>().join(" ")))
    };
    let border = document.dictionary(widget, "BS");
    let line = border.and_then(|border| document.entry(border, "W")?.as_float().ok()).map_or(1.0, f64::from);
    let path = match border.and_then(|border| document.text(border, "S")).as_deref() {
        Some("U") => format!("0 {0} m {width} {0} l", line / 2.0),
        _ => format!("{0} {0} {1} {2} re", line / 2.0, width - line, height - line),
    };
    let background =
        color("BG", ["g", "rg", "k"]).map(|color| format!("q {color} 0 0 {width} {height} re f Q\n"));
    let border = color("BC", ["G", "RG", "K"])
        .filter(|_| line > 0.0)
        .map(|color| format!("q {color} {line} w {path} S Q\n"));
    background.unwrap_or_default() + &border.unwrap_or_default()
}

fn drawing((width, height): (f64, f64), content: Vec<u8>) -> Stream {
    let bounds = [0.0, 0.0, width as f32, height as f32].map(Object::from).to_vec();
    Stream::new(
        dictionary! { "Type" => "XObject", "Subtype" => "Form", "BBox" => bounds, "Resources" => Dictionary::new() },
        content,
    )
}
