//! Which letters a font's codes stand for, how wide they are, and whether they look bold.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::rc::Rc;

use hayro::hayro_interpret::InterpreterSettings;
use hayro::hayro_syntax::object::{Array, Dict, Name, Stream};
use hayro::kurbo::Vec2;
use hayro_font::hayro_cmap::{self, BfString, CMap, CidFamily};
use hayro_font::{FontCache, FontData, FontGlyph, GlyphId, StandardFont, UNITS_PER_EM};
use skrifa::{FontRef, MetadataProvider};
use unicode_normalization::UnicodeNormalization;

use crate::pdf::file::text;
use crate::pdf::text::bidi;
use crate::symbols::{self, SymbolFont, UNKNOWN};

const FIXED_PITCH: u32 = 1;
const FORCE_BOLD: u32 = 1 << 18;
const BOLD_WEIGHT: f32 = 600.0;
/// Parts of fonts' names. The last few are TeX's and URW's.
const BOLD_NAMES: [&str; 12] =
    ["bold", "black", "heavy", "demi", "-bd", ",bd", "-medi-", "l-medi", "cmbx", "ssbx", "sfbx", "cmb10"];
const MONO_NAMES: [&str; 7] = ["courier", "mono-", "mono,", "consolas", "cmtt", "sftt", "typewriter"];
/// Digits are equally wide in most fonts, so it takes more letters than that to tell.
const MONO_EVIDENCE: usize = 16;
/// The usual width of a letter, as a share of its size.
const USUAL_WIDTH: f64 = 0.5;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Face {
    /// Tells fonts apart by name.
    pub id: u32,
    pub bold: bool,
    pub mono: bool,
}

/// The fonts of one file, each opened when first used.
#[derive(Default)]
pub struct Fonts<'a> {
    programs: FontCache<'a>,
    settings: InterpreterSettings,
    /// By the address of the font's dictionary in the file.
    opened: HashMap<usize, Option<Rc<Font<'a>>>>,
}

pub(super) struct Font<'a> {
    inner: hayro_font::Font<'a>,
    dict: Dict<'a>,
    pub face: Face,
    /// A font made of drawings has a scale of its own, so its size says little without this factor.
    pub scale: f64,
    symbols: Option<SymbolFont>,
    is_rupee: bool,
    letters: RefCell<BTreeMap<u32, Rc<Letter>>>,
    last_resort: OnceCell<LastResort>,
}

pub(super) struct Letter {
    /// From left to right, whatever the script.
    pub text: Vec<char>,
    pub advance: Vec2,
    pub guessed: bool,
}

/// Where to look when a composite font has no table of its letters.
enum LastResort {
    /// One of Adobe's East Asian collections.
    Collection { codes: Box<CMap>, letters: Box<CMap> },
    /// The font program's own table, turned round.
    Program(HashMap<u32, char>),
}

impl<'a> Fonts<'a> {
    /// With no dictionary, the font that viewers fall back on.
    pub(super) fn get(&mut self, dict: Option<Dict<'a>>) -> Option<Rc<Font<'a>>> {
        let Self { programs, settings, opened } = self;
        let key = dict.as_ref().map_or(0, |dict| dict.data().as_ptr().addr());
        let open = || {
            let inner = match &dict {
                Some(dict) => programs.font(dict, &settings.font_resolver, &settings.cmap_resolver),
                None => programs.standard_font(StandardFont::Helvetica, &settings.font_resolver),
            };
            Some(Rc::new(Font::new(inner?, dict.unwrap_or_default())))
        };
        opened.entry(key).or_insert_with(open).clone()
    }
}

impl<'a> Font<'a> {
    fn new(inner: hayro_font::Font<'a>, dict: Dict<'a>) -> Self {
        let descriptor: Dict = descendant(&dict).get("FontDescriptor").unwrap_or_default();
        let name = text(&dict, "BaseFont").or_else(|| text(&descriptor, "FontName")).unwrap_or_default();
        // A font that is embedded in part has six letters and a plus before its name.
        let name = if name.find('+') == Some(6) { &name[7..] } else { &name };
        let lower = format!("{}-", name.to_ascii_lowercase());
        let flags: u32 = descriptor.get("Flags").unwrap_or(0);
        let widths: Vec<f64> = dict.get::<Array>("Widths").iter().flat_map(Array::iter::<f64>).collect();
        let widths: Vec<f64> = widths.into_iter().filter(|width| *width > 0.0).collect();
        let program_weight =
            || Some(FontRef::new(program(&inner)?.as_ref().as_ref()).ok()?.attributes().weight);
        let face = Face {
            id: BuildHasherDefault::<DefaultHasher>::default().hash_one(name) as u32,
            bold: flags & FORCE_BOLD != 0
                || BOLD_NAMES.iter().any(|part| lower.contains(part))
                || program_weight().is_some_and(|weight| weight.value() >= BOLD_WEIGHT),
            mono: flags & FIXED_PITCH != 0 && widths.iter().all(|width| *width == widths[0])
                || MONO_NAMES.iter().any(|part| lower.contains(part))
                || widths.len() >= MONO_EVIDENCE && widths.iter().all(|width| *width == widths[0]),
        };
        let mean_width =
            |matrix: [f64; 6]| matrix[0].abs() * widths.iter().sum::<f64>() / widths.len() as f64;
        let scale = dict.get("FontMatrix").map(|matrix| mean_width(matrix) / USUAL_WIDTH);
        Self {
            face,
            scale: scale.filter(|scale| scale.is_normal() && !(0.4..2.6).contains(scale)).unwrap_or(1.0),
            symbols: SymbolFont::named(
                name.split(',').next().unwrap_or_default().trim_end_matches("-Identity-H"),
            ),
            is_rupee: lower.contains("rupee"),
            letters: RefCell::default(),
            last_resort: OnceCell::new(),
            inner,
            dict,
        }
    }

    pub fn is_horizontal(&self) -> bool {
        self.inner.is_horizontal()
    }

    /// The letter that starts at `offset` in a string, and how many bytes it takes.
    pub fn read(&self, string: &[u8], offset: usize) -> (Rc<Letter>, usize) {
        let (code, length) = self.inner.read_code(string, offset);
        let mut letters = self.letters.borrow_mut();
        (letters.entry(code).or_insert_with(|| Rc::new(self.letter(code, length))).clone(), length.max(1))
    }

    fn letter(&self, code: u32, length: usize) -> Letter {
        let is_composite = self.dict.contains_key("DescendantFonts");
        let stated = match self.inner.glyph(GlyphId::NOTDEF, code) {
            FontGlyph::Outline(glyph) => glyph.as_unicode(),
            FontGlyph::Type3(glyph) => glyph.as_unicode(),
        };
        let stated = stated.map(string).filter(|text| !text.is_empty() && !text.starts_with(['\0', UNKNOWN]));
        let as_letter = u8::try_from(code).ok().filter(|code| !is_composite && *code >= b' ').map(char::from);
        let found = stated.or_else(|| is_composite.then(|| self.look_up(code, length)).flatten());
        let guessed = found.is_none() && self.symbols.is_none() && as_letter.is_some();
        let text = match (self.symbols, found, as_letter) {
            (Some(font), Some(text), _) if font.is_code(&text) => font.read(&text),
            (Some(font), None, Some(code)) => font.sign(code).into(),
            // India's sign came late to Unicode, so fonts were made that put it in the place of the grave accent.
            (_, Some(text), _) if text == "`" && self.is_rupee => "₹".to_owned(),
            (_, Some(text), _) => text,
            (_, None, letter) => letter.filter(|letter| !letter.is_control()).unwrap_or(UNKNOWN).into(),
        };
        Letter {
            text: letters(&text),
            advance: self.inner.code_advance(code) / f64::from(UNITS_PER_EM),
            guessed,
        }
    }

    fn look_up(&self, code: u32, length: usize) -> Option<String> {
        match self.last_resort.get_or_init(|| self.collection().unwrap_or_else(|| self.program_letters())) {
            LastResort::Collection { codes, letters } => {
                letters.lookup_bf_string(codes.lookup_cid_code(code, length as u8)?).map(string)
            }
            LastResort::Program(letters) => {
                letters.get(&self.inner.map_code(code).to_u32()).map(char::to_string)
            }
        }
    }

    fn collection(&self) -> Option<LastResort> {
        let parse = |data: &[u8]| CMap::parse(data, hayro_cmap::load_embedded).map(Box::new);
        let system: Dict = descendant(&self.dict).get("CIDSystemInfo")?;
        let (registry, ordering) = (text(&system, "Registry")?, text(&system, "Ordering")?);
        let family = CidFamily::from_registry_ordering(registry.as_bytes(), ordering.as_bytes());
        let letters = parse(hayro_cmap::load_embedded(family.ucs2_cmap()?)?)?;
        let codes = match self.dict.get::<Name>("Encoding") {
            Some(name) if name.starts_with(b"Identity") => Box::new(CMap::identity_h()),
            Some(name) => parse(hayro_cmap::load_embedded(hayro_cmap::CMapName::from_bytes(&name))?)?,
            None => parse(&self.dict.get::<Stream>("Encoding")?.decoded().ok()?)?,
        };
        Some(LastResort::Collection { codes, letters })
    }

    fn program_letters(&self) -> LastResort {
        let mut letters = HashMap::new();
        let descriptor: Dict = descendant(&self.dict).get("FontDescriptor").unwrap_or_default();
        // A stand-in for a font that is not embedded numbers its glyphs differently.
        if let Some(data) = program(&self.inner).filter(|_| descriptor.contains_key("FontFile2"))
            && let Ok(font) = FontRef::new(data.as_ref().as_ref())
        {
            for (letter, glyph) in font.charmap().mappings().take(u16::MAX.into()) {
                letters.entry(glyph.to_u32()).or_insert(char::from_u32(letter).unwrap_or(UNKNOWN));
            }
        }
        LastResort::Program(letters)
    }
}

/// A glyph's text as it stands on the page: ligatures and joined Arabic forms spelled out, from left to right.
pub(super) fn letters(text: &str) -> Vec<char> {
    let mut plain = String::new();
    for c in text.chars() {
        match c {
            // The second range holds radicals, which some fonts name in place of the words they look like.
            '\u{fb00}'..='\u{fdff}' | '\u{2f00}'..='\u{2fdf}' | '\u{fe70}'..='\u{fefc}' => {
                plain.extend(c.nfkc().skip_while(|c| *c == ' '))
            }
            // What is drawn is seen, so it is not optional.
            '\u{ad}' => plain.push('-'),
            '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}' => {}
            _ if c.is_whitespace() => plain.push(' '),
            _ if symbols::is_private(c) || c.is_control() => {
                plain.push(symbols::borrowed_tick(c).unwrap_or(UNKNOWN))
            }
            _ => plain.push(c),
        }
    }
    bidi::to_visual(plain.chars().collect())
}

fn string(text: BfString) -> String {
    match text {
        BfString::Char(letter) => letter.into(),
        BfString::String(text) => text,
    }
}

fn descendant<'a>(font: &Dict<'a>) -> Dict<'a> {
    let inner = font.get::<Array>("DescendantFonts").and_then(|fonts| fonts.iter::<Dict>().next());
    inner.unwrap_or_else(|| font.clone())
}

fn program(font: &hayro_font::Font) -> Option<FontData> {
    match font.glyph(GlyphId::NOTDEF, 0) {
        FontGlyph::Outline(glyph) => Some(glyph.font_data()?.data),
        FontGlyph::Type3(_) => None,
    }
}
