//! Follows a page's drawing instructions. The operators are those of ISO 32000, annex A.

use std::collections::HashSet;
use std::rc::Rc;

use hayro::hayro_interpret::TransformExt;
use hayro::hayro_syntax::content::UntypedIter;
use hayro::hayro_syntax::object::{Array, Dict, Name, Object, ObjectIdentifier, Stream};
use hayro::hayro_syntax::page::{Page, Resources};
use hayro::kurbo::{Affine, BezPath, Point, Rect, Shape as _};

use super::fonts::{self, Font, Fonts};
use super::paths::{self, Paint};
use super::showing::{Pen, TextState};
use super::{Button, Drawing, Glyph, Ink, Kind, Shape, ticks, visibility};
use crate::pdf::file::{self, File};

/// Forms that draw each other deeper than this loop, or multiply without end.
const MAX_FORM_DEPTH: usize = 12;
const MAX_INSTRUCTIONS: usize = 30_000_000;
/// A map or a plan has more, and no table does.
const MAX_SHAPES: usize = 100_000;
const BLACK: Ink = Ink::Rgb([0; 3]);

#[derive(Clone)]
struct State<'a> {
    transform: Affine,
    clip: Rect,
    fill: Colour,
    stroke: Colour,
    line_width: f64,
    /// What is painted lets what is behind it through: by its own settings, or by those around it.
    see_through: [bool; 4],
    font: Option<Rc<Font<'a>>>,
    text: TextState,
}

/// Indexes of [`State::see_through`].
const BY_ALPHA: usize = 0;
const BY_BLENDING: usize = 1;
const BY_MASK: usize = 2;
const BY_SURROUNDINGS: usize = 3;

#[derive(Clone, Copy)]
struct Colour {
    ink: Ink,
    /// Its numbers are grey, RGB or CMYK, and not a tint or an index.
    is_direct: bool,
}

/// An open stretch of marked content.
struct Mark {
    is_hidden: bool,
    /// What the glyphs from this one on really say.
    actual_text: Option<(usize, String)>,
}

struct Tracer<'a, 'f> {
    fonts: &'f mut Fonts<'a>,
    hidden_layers: &'f HashSet<ObjectIdentifier>,
    drawing: Drawing,
    state: State<'a>,
    pen: Pen,
    path: BezPath,
    clips: bool,
    marks: Vec<Mark>,
    instructions: usize,
}

pub fn trace<'a>(file: &'a File, page: &Page<'a>, buttons: &[Button], fonts: &mut Fonts<'a>) -> Drawing {
    let (width, height) = page.render_dimensions();
    let area = Rect::new(0.0, 0.0, width.into(), height.into());
    let black = Colour { ink: BLACK, is_direct: true };
    let mut tracer = Tracer {
        fonts,
        hidden_layers: &file.hidden_layers,
        drawing: Drawing { page: area, ..Drawing::default() },
        state: State {
            transform: page.initial_transform(true).to_kurbo(),
            clip: area,
            fill: black,
            line_width: 1.0,
            stroke: black,
            see_through: [false; 4],
            font: None,
            text: TextState::default(),
        },
        pen: Pen::default(),
        path: BezPath::new(),
        clips: false,
        marks: Vec::new(),
        instructions: 0,
    };
    // Not `Page::page_stream`, which keeps every page's content and passes over what it cannot unpack.
    let streams: Vec<Option<Stream>> = match page.raw().get::<Array>("Contents") {
        Some(list) => {
            let count = list.raw_iter().count();
            let mut found: Vec<_> = list.iter::<Object>().map(Object::into_stream).collect();
            found.resize(count, None);
            found
        }
        None if page.raw().contains_key("Contents") => vec![page.raw().get("Contents")],
        None => Vec::new(),
    };
    let mut content = Vec::new();
    for stream in streams {
        content.extend(tracer.unpack(stream.as_ref()));
        content.push(b'\n');
    }
    tracer.run(&content, page.resources(), 0);
    let mut drawing = tracer.drawing;
    visibility::leave_out_hidden(&mut drawing);
    ticks::read(&mut drawing, buttons);
    drawing
}

impl<'a> Tracer<'a, '_> {
    fn unpack(&mut self, stream: Option<&Stream>) -> Vec<u8> {
        let content = stream.and_then(|stream| stream.decoded().ok());
        self.drawing.is_incomplete |= content.is_none();
        content.unwrap_or_default().into_owned()
    }

    fn run(&mut self, content: &[u8], resources: &Resources<'a>, depth: usize) {
        let mut saved = Vec::new();
        let mut instructions = UntypedIter::new(content);
        while let Some(instruction) = instructions.next() {
            self.instructions += 1;
            if self.instructions > MAX_INSTRUCTIONS {
                self.drawing.is_incomplete = true;
                return;
            }
            let (mut numbers, mut count) = ([0.0; 6], 0);
            let (mut name, mut last) = (None, None);
            for operand in instruction.operands() {
                match operand {
                    Object::Number(number) if count < 6 => {
                        (numbers[count], count) = (number.as_f64(), count + 1)
                    }
                    Object::Name(found) => name = Some(found),
                    _ => {}
                }
                last = Some(operand);
            }
            match (&**instruction.operator, name) {
                (b"q", _) => saved.push(self.state.clone()),
                (b"Q", _) => self.state = saved.pop().unwrap_or_else(|| self.state.clone()),
                (b"cm", _) if count == 6 => self.state.transform *= Affine::new(numbers),
                (b"w", _) if count == 1 => self.state.line_width = numbers[0],
                (b"gs", Some(name)) => {
                    self.set_graphics(&resources.get_ext_g_state(name).unwrap_or_default())
                }
                (b"cs", Some(name)) => self.state.fill = colour_space(name, resources),
                (b"CS", Some(name)) => self.state.stroke = colour_space(name, resources),
                (b"g" | b"rg" | b"k", _) => self.state.fill = Colour::direct(&numbers[..count]),
                (b"G" | b"RG" | b"K", _) => self.state.stroke = Colour::direct(&numbers[..count]),
                (b"sc" | b"scn", _) if self.state.fill.is_direct => {
                    self.state.fill = Colour::direct(&numbers[..count])
                }
                (b"SC" | b"SCN", _) if self.state.stroke.is_direct => {
                    self.state.stroke = Colour::direct(&numbers[..count])
                }
                (b"Tf", Some(name)) => self.set_font(resources.get_font(name), numbers[0]),
                (b"Tj" | b"TJ", _) => self.show(last),
                (operator @ (b"'" | b"\""), _) => {
                    self.pen.obey(operator, numbers, &mut self.state.text);
                    self.show(last);
                }
                (operator @ ([b'T', _] | b"BT"), _) => self.pen.obey(operator, numbers, &mut self.state.text),
                (b"Do", Some(name)) => self.draw_object(resources.get_x_object(name), resources, depth),
                (b"BI", _) => self.add(self.state.transform.transform_rect_bbox(UNIT), Kind::Picture),
                (b"sh", _) => self.add(self.state.clip, Kind::Fill),
                (b"BMC" | b"BDC", _) => self.open_mark(last, resources),
                (b"EMC", _) => self.close_mark(),
                (operator, _) => self.build_path(operator, numbers),
            }
        }
    }

    fn set_graphics(&mut self, settings: &Dict<'a>) {
        let see_through = &mut self.state.see_through;
        if let Some(alpha) = settings.get::<f64>("ca") {
            see_through[BY_ALPHA] = alpha < 1.0;
        }
        if let Some(mode) = file::text(settings, "BM") {
            see_through[BY_BLENDING] = !matches!(mode.as_str(), "Normal" | "Compatible");
        }
        if settings.contains_key("SMask") {
            see_through[BY_MASK] = settings.get::<Dict>("SMask").is_some();
        }
        if let Some(mut font) = settings.get::<Array>("Font").map(|font| font.flex_iter()) {
            self.set_font(font.next(), font.next().unwrap_or(1.0));
        }
    }

    fn set_font(&mut self, dict: Option<Dict<'a>>, size: f64) {
        self.state.font = self.fonts.get(dict);
        self.state.text.size = size;
    }

    fn ink(&self, colour: Colour) -> Ink {
        match () {
            _ if self.marks.last().is_some_and(|mark| mark.is_hidden) => Ink::Hidden,
            _ if self.state.see_through.contains(&true) => Ink::Other,
            _ => colour.ink,
        }
    }

    fn show(&mut self, text: Option<&Object>) {
        let ink = self.ink(self.state.fill);
        let State { font: Some(font), text: state, transform, clip, .. } = &self.state else {
            self.drawing.is_incomplete = true;
            return;
        };
        if let Some(text) = text {
            self.pen.show(text, font, state, (*transform, *clip, ink), &mut self.drawing);
        }
    }

    fn build_path(&mut self, operator: &[u8], [a, b, c, d, e, f]: [f64; 6]) {
        let at = |x, y| self.state.transform * Point::new(x, y);
        let current = self.path.elements().last().and_then(|last| last.end_point());
        match (operator, current) {
            (b"m", _) | (b"l", None) => self.path.move_to(at(a, b)),
            (b"l", _) => self.path.line_to(at(a, b)),
            (b"c", Some(_)) => self.path.curve_to(at(a, b), at(c, d), at(e, f)),
            (b"v", Some(current)) => self.path.curve_to(current, at(a, b), at(c, d)),
            (b"y", Some(_)) => self.path.curve_to(at(a, b), at(c, d), at(c, d)),
            (b"h", Some(_)) => self.path.close_path(),
            (b"re", _) => {
                self.path.move_to(at(a, b));
                [at(a + c, b), at(a + c, b + d), at(a, b + d)]
                    .into_iter()
                    .for_each(|to| self.path.line_to(to));
                self.path.close_path();
            }
            (b"W" | b"W*", _) => self.clips = true,
            (b"n", _) => self.paint(false, false),
            (b"f" | b"F" | b"f*", _) => self.paint(true, false),
            (b"S" | b"B" | b"B*", _) => self.paint(operator != b"S", true),
            (b"s" | b"b" | b"b*", _) => {
                self.build_path(b"h", [0.0; 6]);
                self.paint(operator != b"s", true);
            }
            _ => {}
        }
    }

    fn paint(&mut self, fills: bool, strokes: bool) {
        let ink = |paints: bool, colour| Some(self.ink(colour)).filter(|ink| paints && *ink != Ink::Hidden);
        let paint = Paint {
            fill: ink(fills, self.state.fill),
            stroke: ink(strokes, self.state.stroke),
            line_width: self.state.line_width * self.state.transform.determinant().abs().sqrt(),
            clip: self.state.clip,
        };
        if (fills || strokes) && self.drawing.shapes.len() < MAX_SHAPES {
            paths::shapes(&self.path, &paint, &mut self.drawing.shapes);
        }
        if std::mem::take(&mut self.clips) && !self.path.is_empty() {
            self.state.clip = self.state.clip.intersect(self.path.bounding_box());
            self.state.see_through[BY_SURROUNDINGS] |= !paths::is_rectangle(&self.path);
        }
        self.path.truncate(0);
    }

    fn add(&mut self, area: Rect, kind: Kind) {
        if self.drawing.shapes.len() < MAX_SHAPES {
            self.drawing.shapes.push(Shape { area: area.intersect(self.state.clip), kind, ink: Ink::Other });
        }
    }

    fn draw_object(&mut self, object: Option<Stream<'a>>, outer: &Resources<'a>, depth: usize) {
        let Some(object) = object else { return };
        let dict = object.dict();
        if file::text(dict, "Subtype").as_deref() != Some("Form") {
            return self.add(self.state.transform.transform_rect_bbox(UNIT), Kind::Picture);
        }
        if depth >= MAX_FORM_DEPTH {
            self.drawing.is_incomplete = true;
            return;
        }
        let (before, pen, marks) = (self.state.clone(), self.pen.clone(), self.marks.len());
        let state = &mut self.state;
        state.transform *= dict.get("Matrix").map_or(Affine::IDENTITY, Affine::new);
        if let Some([x0, y0, x1, y1]) = dict.get::<[f64; 4]>("BBox") {
            state.clip = state.clip.intersect(state.transform.transform_rect_bbox(Rect::new(x0, y0, x1, y1)));
        }
        state.see_through[BY_SURROUNDINGS] = state.see_through.contains(&true);
        self.marks.push(Mark { is_hidden: self.is_hidden(dict.get("OC").as_ref()), actual_text: None });
        let content = self.unpack(Some(&object));
        let own = dict.get("Resources").map(Resources::new);
        self.run(&content, own.as_ref().unwrap_or(outer), depth + 1);
        self.marks.truncate(marks);
        (self.state, self.pen) = (before, pen);
    }

    /// Whether what is drawn now is out of sight, if it belongs to `layer`.
    fn is_hidden(&self, layer: Option<&Dict>) -> bool {
        let is_off = |layer: &Dict| layer.obj_id().is_some_and(|id| self.hidden_layers.contains(&id));
        self.marks.last().is_some_and(|mark| mark.is_hidden)
            || layer.is_some_and(|layer| is_off(layer) || layer.get("OCGs").as_ref().is_some_and(is_off))
    }

    fn open_mark(&mut self, properties: Option<&Object>, resources: &Resources<'a>) {
        let named = match properties {
            Some(Object::Name(name)) => resources.properties.get::<Dict>(name),
            _ => None,
        };
        let actual_text = match properties {
            Some(Object::Dict(own)) => own.get("ActualText").and_then(file::spell),
            _ => named.as_ref().and_then(|named| named.get("ActualText")).and_then(file::spell),
        };
        let actual_text = actual_text.map(|text| (self.drawing.glyphs.len(), text));
        self.marks.push(Mark { is_hidden: self.is_hidden(named.as_ref()), actual_text });
    }

    fn close_mark(&mut self) {
        let Some(Mark { actual_text: Some((start, text)), .. }) = self.marks.pop() else { return };
        let glyphs = &mut self.drawing.glyphs;
        let Some(drawn @ [first, ..]) = glyphs.get(start..) else { return };
        let upright = first.turn.upright();
        let place = |glyph: &Glyph| upright * glyph.origin;
        // Text that stands for several lines, or for none, has no place of its own.
        let is_one_line = drawn.iter().all(|glyph| (place(glyph).y - place(first).y).abs() < first.size);
        if !is_one_line || text.trim().is_empty() {
            return;
        }
        let left = drawn.iter().map(|glyph| place(glyph).x).fold(f64::MAX, f64::min);
        let right = drawn.iter().map(|glyph| place(glyph).x + glyph.width).fold(f64::MIN, f64::max);
        let base = *drawn.iter().max_by(|a, b| a.width.total_cmp(&b.width)).unwrap_or(first);
        let origin = upright.inverse() * Point::new(left, place(&base).y);
        let whole = Glyph { origin, width: right - left, spaced: first.spaced, guessed: false, ..base };
        glyphs.truncate(start);
        self.pen.spread(&fonts::letters(&text), whole, glyphs);
    }
}

/// Where a picture stands before it is moved and scaled.
const UNIT: Rect = Rect::new(0.0, 0.0, 1.0, 1.0);

impl Colour {
    fn direct(parts: &[f64]) -> Self {
        let rgb = match *parts {
            [grey] => [grey; 3],
            [red, green, blue] => [red, green, blue],
            [cyan, magenta, yellow, black] => {
                [cyan, magenta, yellow].map(|part| (1.0 - part) * (1.0 - black))
            }
            _ => return Self { ink: Ink::Other, is_direct: true },
        };
        Self { ink: Ink::Rgb(rgb.map(|part| (part * 255.0).round() as u8)), is_direct: true }
    }
}

fn colour_space(name: &Name, resources: &Resources) -> Colour {
    let family = match resources.get_color_space(name) {
        Some(Object::Array(space)) => space.flex_iter().next::<Name>().map(|name| name.as_str().to_owned()),
        Some(Object::Name(name)) => Some(name.as_str().to_owned()),
        _ => Some(name.as_str().to_owned()),
    };
    let direct = ["DeviceGray", "DeviceRGB", "DeviceCMYK", "CalGray", "CalRGB", "ICCBased"];
    let is_direct = family.is_some_and(|family| direct.contains(&family.as_str()));
    Colour { ink: if is_direct { BLACK } else { Ink::Other }, is_direct }
}
