//! Leaves out the text that nobody sees on the page: white on white, painted over, or never painted.

use std::collections::HashSet;

use super::{Drawing, Glyph, Ink, Kind, Shape, WHITE};

/// Past this many comparisons a page is a map, and its text is taken as seen.
const MAX_WORK: usize = 20_000_000;

pub(super) fn leave_out_hidden(drawing: &mut Drawing) {
    let Drawing { glyphs, shapes, .. } = drawing;
    let is_backdrop = |shape: &Shape| {
        !matches!(shape.kind, Kind::Line | Kind::Frame | Kind::Figure { is_filled: false, .. })
    };
    let backdrops: Vec<(usize, &Shape)> =
        shapes.iter().enumerate().filter(|(_, shape)| is_backdrop(shape)).collect();
    let inks: HashSet<Ink> = backdrops.iter().map(|(_, shape)| shape.ink).chain([WHITE]).collect();
    let is_affordable = glyphs.len() * backdrops.len() <= MAX_WORK;
    // With nothing else to read, unpainted text is the page's only text, whatever shows it.
    let has_painted_text = glyphs.iter().any(|glyph| glyph.ink != Ink::None);

    let is_hidden = |glyph: &Glyph| {
        let middle = glyph.middle();
        let (under, over) =
            backdrops.split_at(backdrops.partition_point(|(index, _)| *index < glyph.shapes_before));
        let behind = || under.iter().rev().map(|(_, shape)| *shape).find(|shape| shape.area.contains(middle));
        let covers = |(_, shape): &(usize, &Shape)| {
            shape.kind == Kind::Fill
                && matches!(shape.ink, Ink::Rgb(_))
                && shape.area.inflate(-0.3 * glyph.width, -0.3 * glyph.size).contains(middle)
        };
        match glyph.ink {
            Ink::Hidden => true,
            _ if !is_affordable => false,
            // Recognised text lies over or under the scan that it was read from.
            Ink::None => has_painted_text && !backdrops.iter().any(|(_, shape)| shape.area.contains(middle)),
            _ if over
                .iter()
                .rev()
                .find(|over| over.1.kind == Kind::Picture && over.1.area.contains(middle) || covers(over))
                .is_some_and(covers) =>
            {
                true
            }
            Ink::Rgb(_) if inks.contains(&glyph.ink) => behind()
                .map_or(glyph.ink == WHITE, |shape| shape.kind == Kind::Fill && shape.ink == glyph.ink),
            _ => false,
        }
    };
    let verdicts: Vec<bool> = glyphs.iter().map(is_hidden).collect();
    if !verdicts.contains(&true) {
        return;
    }
    let (mut hidden, mut seen) = (Vec::new(), Vec::new());
    let mut verdicts = verdicts.as_slice();
    // A word is judged whole, since a changed number is worse than a missing one.
    for word in glyphs
        .chunk_by(|a, b| !b.spaced && a.ink == b.ink && a.origin.distance(b.origin) < a.width + 0.2 * a.size)
    {
        match verdicts.split_off(..word.len()).unwrap_or_default().iter().filter(|hidden| **hidden).count() {
            count if count * 3 > word.len() * 2 => {
                hidden.push(word.iter().map(|glyph| glyph.letter).collect::<String>())
            }
            _ => seen.extend_from_slice(word),
        }
    }
    // Shadows and text that is drawn again further up hide nothing.
    let letters: String = seen.iter().map(|glyph| glyph.letter).collect();
    drawing.has_hidden_text =
        hidden.iter().take(1000).any(|word| word.contains(char::is_alphanumeric) && !letters.contains(word));
    drawing.glyphs = seen;
}
