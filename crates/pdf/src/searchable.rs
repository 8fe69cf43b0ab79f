//! Lays recognised text invisibly over the pages that it was read from.

use std::collections::BTreeMap;
use std::fmt::Write;

use lopdf::{Dictionary, Document, Object, ObjectId, Stream, dictionary};
use porchlight_convert::scan::{Scan, UNREAD};

use crate::objects::Lookup;
use crate::source::Source;
use crate::{Result, damaged};

const FONT: &str = "Recognised";
/// Every letter of the font is this wide, of its size.
const WIDTH: f32 = 0.5;

/// `scans` are by the numbers of their pages. What those pages draw stays as it is.
pub fn with_recognised_text(pdf: &[u8], scans: &BTreeMap<u32, Scan>) -> Result<Vec<u8>> {
    let Source { mut document, pages } = Source::open(pdf, None)?;
    let mut letters: Vec<char> =
        scans.values().flat_map(|scan| &scan.lines).flat_map(|line| line.text.chars()).chain([' ']).collect();
    letters.sort_unstable();
    letters.dedup();
    let font = font(&letters, &mut document);
    for (number, scan) in scans.iter().filter(|(_, scan)| !scan.lines.is_empty()) {
        let page = *pages.get(*number as usize - 1).ok_or_else(damaged)?;
        let text = format!(
            "\nQ q {} cm BT 3 Tr\n{}ET Q",
            placing(page, scan, &document).ok_or_else(damaged)?,
            lines(scan, &letters)
        );
        let [before, after] = ["q\n".to_owned(), text].map(|drawing| {
            let mut stream = Stream::new(Dictionary::new(), drawing.into());
            let _ = stream.compress();
            document.add_object(stream)
        });
        let contents: Vec<Object> = [vec![before], document.get_page_contents(page), vec![after]]
            .concat()
            .into_iter()
            .map(Object::from)
            .collect();
        let resources =
            document.inherited(page, "Resources").and_then(|own| document.resolved(own)?.as_dict().ok());
        let mut resources = resources.cloned().unwrap_or_default();
        let mut fonts = document.dictionary(&resources, "Font").cloned().unwrap_or_default();
        fonts.set(FONT, font);
        resources.set("Font", fonts);
        let page = document.get_dictionary_mut(page).map_err(|_| damaged())?;
        page.set("Contents", contents);
        page.set("Resources", resources);
    }
    Source::save(document)
}

/// The matrix from the scan's pixels to the page's points.
fn placing(page: ObjectId, scan: &Scan, document: &Document) -> Option<String> {
    let setting = |key| document.resolved(document.inherited(page, key)?);
    let corners = setting("CropBox").or(setting("MediaBox"))?.as_array().ok()?;
    let corners: Vec<f32> =
        corners.iter().filter_map(|side| document.resolved(side)?.as_float().ok()).collect();
    let [x0, y0, x1, y1] = corners[..] else { return None };
    let (left, right, bottom, top) = (x0.min(x1), x0.max(x1), y0.min(y1), y0.max(y1));
    let mut clockwise = [[left, top], [right, top], [right, bottom], [left, bottom]];
    clockwise.rotate_right(
        (setting("Rotate").and_then(|turn| turn.as_i64().ok()).unwrap_or(0).rem_euclid(360) / 90) as usize,
    );
    let [[x, y], across, _, down] = clockwise;
    let [width, height] = scan.size;
    Some(format!(
        "{} {} {} {} {x} {y}",
        (across[0] - x) / width,
        (across[1] - y) / width,
        (down[0] - x) / height,
        (down[1] - y) / height
    ))
}

/// Viewers take a line that is a little aslant for many, so the rows lie square to the page, where they cross its middle.
fn lines(scan: &Scan, letters: &[char]) -> String {
    let [cosine, sine] = scan.direction();
    let ([across, down], middle) = ([cosine.round(), sine.round()], scan.size.map(|side| side / 2.0));
    let depth = |[x, y]: [f32; 2]| (y - middle[1]) * cosine - (x - middle[0]) * sine;
    let mut lines: Vec<_> = scan.lines.iter().filter(|line| line.text != UNREAD).collect();
    lines.sort_by(|a, b| a.height.total_cmp(&b.height));
    let size = lines.get(lines.len() / 2).map_or(1.0, |usual| usual.baseline().2);
    lines.sort_by(|a, b| depth(a.centre).total_cmp(&depth(b.centre)));
    lines.into_iter().fold(String::new(), |mut drawing, line| {
        let (start, end, _) = line.baseline();
        let stretch =
            (end[0] - start[0]).hypot(end[1] - start[1]) / (WIDTH * line.text.chars().count() as f32);
        let (along, below) = (
            (start[0] - middle[0]) * across + (start[1] - middle[1]) * down,
            depth(start).midpoint(depth(end)),
        );
        let (x, y) = (middle[0] + along * across - below * down, middle[1] + along * down + below * across);
        let code = |letter| format!("{:04X}", letters.binary_search(&letter).unwrap_or(0) + 1);
        let codes: String = line.text.chars().chain([' ']).map(code).collect();
        let _ = writeln!(
            drawing,
            "/{FONT} 1 Tf {} {} {} {} {x} {y} Tm <{codes}> Tj",
            across * stretch,
            down * stretch,
            down * size,
            -across * size
        );
        drawing
    })
}

/// It has no shapes, and only says which letter each code is.
fn font(letters: &[char], document: &mut Document) -> ObjectId {
    let spelled = |(code, letter): (usize, &char)| {
        let units: String =
            letter.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("{unit:04X}")).collect();
        format!("1 beginbfchar <{:04X}> <{units}> endbfchar\n", code + 1)
    };
    let table = format!(
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap /CMapName /{FONT} def /CMapType 2 def\n\
         1 begincodespacerange <0000> <FFFF> endcodespacerange\n{}endcmap CMapName currentdict /CMap defineresource pop end end",
        letters.iter().enumerate().map(spelled).collect::<String>()
    );
    let table = document.add_object(Stream::new(Dictionary::new(), table.into()));
    let descriptor = document.add_object(dictionary! {
        "Type" => "FontDescriptor", "FontName" => FONT, "Flags" => 5, "FontBBox" => [0, -200, 500, 800].map(Object::from).to_vec(),
        "ItalicAngle" => 0, "Ascent" => 800, "Descent" => -200, "CapHeight" => 700, "StemV" => 80,
    });
    let system = dictionary! { "Registry" => Object::string_literal("Adobe"), "Ordering" => Object::string_literal("Identity"), "Supplement" => 0 };
    let inner = document.add_object(dictionary! {
        "Type" => "Font", "Subtype" => "CIDFontType2", "BaseFont" => FONT, "CIDSystemInfo" => system,
        "FontDescriptor" => descriptor, "DW" => (WIDTH * 1000.0) as i64,
    });
    document.add_object(dictionary! {
        "Type" => "Font", "Subtype" => "Type0", "BaseFont" => FONT, "Encoding" => "Identity-H",
        "DescendantFonts" => vec![inner.into()], "ToUnicode" => table,
    })
}
