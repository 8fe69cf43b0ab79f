//! Finds the tables whose rules cross.

use hayro::kurbo::{Point, Rect};

use super::Table;
use super::grid::Grid;
use crate::pdf::drawing::{ASCENT, DESCENT, Rule, Rules};
use crate::pdf::sheet::{Sheet, Turned};
use crate::pdf::text::{self, Phrase, Vocabulary};

/// Rules this close, in points, meet.
const TOUCH: f64 = 3.0;
/// With more pairs of rules than this a page is a drawing.
const MAX_PAIRS: usize = 4_000_000;

/// Takes the tables' text out of `phrases` and `turned`.
pub fn ruled(
    sheet: &Sheet,
    phrases: &mut Vec<Phrase>,
    turned: &mut [Turned],
    vocabulary: &Vocabulary,
) -> Vec<Table> {
    let mut tables: Vec<Table> = Vec::new();
    let mut webs: Vec<(Rect, Rules)> =
        webs(&sheet.rules).into_iter().filter_map(|web| Some((gridded_area(&web)?, web))).collect();
    webs.sort_by(|a, b| a.0.area().total_cmp(&b.0.area()));
    for (area, web) in webs {
        // A frame around other tables is the page's design.
        if tables.iter().any(|inner| area.contains(inner.area.center())) || is_chart(area, &sheet.figures) {
            continue;
        }
        let area = with_header(area, &web, phrases);
        let is_inside = |phrase: &Phrase| area.contains(phrase.area.center());
        let mut inside: Vec<Phrase> = phrases.iter().filter(|phrase| is_inside(phrase)).cloned().collect();
        for layer in turned.iter() {
            inside.extend(layer.phrases.iter().map(|phrase| stood_up(phrase, layer)).filter(is_inside));
        }
        let Some(grid) = Grid::ruled(inside, &web, area).filter(Grid::is_table) else { continue };
        tables.push(grid.table(vocabulary));
        phrases.retain(|phrase| !is_inside(phrase));
        for layer in turned.iter_mut() {
            let to_sheet = layer.to_sheet;
            layer.phrases.retain(|phrase| !area.contains(to_sheet * phrase.area.center()));
        }
    }
    tables
}

/// Groups the rules that meet.
fn webs(rules: &Rules) -> Vec<Rules> {
    let Rules { level, upright } = rules;
    if level.len() * upright.len() > MAX_PAIRS {
        return Vec::new();
    }
    let reaches = |rule: &Rule, other: &Rule| (rule.from - TOUCH..rule.to + TOUCH).contains(&other.at);
    let (mut level, mut upright, mut webs) = (level.clone(), upright.clone(), Vec::new());
    while let Some(seed) = upright.pop() {
        let mut web = Rules { level: Vec::new(), upright: vec![seed] };
        let (mut levels_done, mut uprights_done) = (0, 0);
        while uprights_done < web.upright.len() {
            let meets = |new: &[Rule], rule: &Rule| {
                new.iter().any(|other| reaches(rule, other) && reaches(other, rule))
            };
            web.level.extend(level.extract_if(.., |rule| meets(&web.upright[uprights_done..], rule)));
            uprights_done = web.upright.len();
            web.upright.extend(upright.extract_if(.., |rule| meets(&web.level[levels_done..], rule)));
            levels_done = web.level.len();
        }
        [&mut web.level, &mut web.upright]
            .into_iter()
            .for_each(|rules| rules.sort_by(|a, b| a.at.total_cmp(&b.at)));
        webs.push(web);
    }
    webs
}

/// As wide as the web, and as high as the rules between its columns: a title or a note in the same frame stays out.
fn gridded_area(web: &Rules) -> Option<Rect> {
    let left = web.level.iter().map(|rule| rule.from).reduce(f64::min)?;
    let right = web.level.iter().map(|rule| rule.to).reduce(f64::max)?;
    let inner =
        web.upright.iter().filter(|rule| (left + 2.0 * TOUCH..right - 2.0 * TOUCH).contains(&rule.at));
    let (top, bottom) = inner.map(|rule| (rule.from, rule.to)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    let has_rows = !web.level_between(top + TOUCH, bottom - TOUCH).is_empty();
    // Rules that part only the header's columns still head the rows below, down to the frame's foot.
    let foot = web.level.last()?.at;
    let is_header_only = foot - bottom > 2.0 * (bottom - top);
    (has_rows || is_header_only).then_some(Rect::new(
        left,
        top,
        right,
        if is_header_only { foot } else { bottom },
    ))
}

pub(super) fn is_chart(area: Rect, figures: &[Rect]) -> bool {
    let inside = figures.iter().filter(|figure| area.inflate(10.0, 10.0).contains_rect(**figure));
    // Ticks and icons are small, and one rule that is askew is flat.
    let large = inside.filter(|figure| figure.size().max_side() > 22.0 && figure.size().min_side() > 2.0);
    large
        .copied()
        .reduce(|a, b| a.union(b))
        .is_some_and(|all| all.width() > 0.3 * area.width() && all.height() > (0.2 * area.height()).max(30.0))
}

/// Takes in a line just above the rules that has a heading for most columns.
fn with_header(area: Rect, web: &Rules, phrases: &[Phrase]) -> Rect {
    let is_above = |phrase: &&Phrase| {
        (area.y0 - 1.4 * phrase.size..area.y0).contains(&phrase.area.center().y)
            && phrase.area.x1 > area.x0
            && phrase.area.x0 < area.x1
    };
    let Some(line) = text::lines(phrases.iter().filter(is_above).cloned().collect()).pop() else {
        return area;
    };
    let y = area.y0 + 2.0 * TOUCH;
    let columns = web.upright.iter().filter(|rule| rule.reaches(y)).count();
    let fits = line.phrases.iter().all(|phrase| !web.divides(phrase.area.x0 + 1.0, phrase.area.x1 - 1.0, y))
        && line.phrases.windows(2).all(|pair| web.divides(pair[0].area.x1 - 1.0, pair[1].area.x0 + 1.0, y));
    if fits && line.phrases.len() >= 2 && line.phrases.len() * 2 > columns {
        area.union_pt(Point::new(area.x0, line.area.y0))
    } else {
        area
    }
}

/// A phrase that runs up or down a cell, as if it stood upright in the middle of its place.
fn stood_up(phrase: &Phrase, layer: &Turned) -> Phrase {
    let area = layer.to_sheet.transform_rect_bbox(phrase.area);
    let baseline = area.y1 - DESCENT * phrase.size;
    Phrase { area: Rect { y0: baseline - ASCENT * phrase.size, ..area }, baseline, ..phrase.clone() }
}
