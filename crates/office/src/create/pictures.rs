//! The pictures of a new Word file.

use base64::Engine;
use docx_rs::Pic;
use porchlight_convert::Selection;
use porchlight_convert::picture::{Adjustment, Encoding, export};
use pulldown_cmark::{Event, Tag};

use super::markdown;
use crate::Result;

/// Sharp in print across a whole page.
const MAX_SIDE: u32 = 2400;
/// Drawings are measured in English Metric Units. A pixel is a 96th of an inch.
const UNITS_A_PIXEL: f64 = 9525.0;
const UNITS_A_TWIP: f64 = 635.0;

/// The addresses of the pictures in some Markdown, each once. Those that hold the picture itself are left out.
pub fn pictures_named(text: &str) -> Result<Vec<String>> {
    let mut named: Vec<String> = Vec::new();
    for (event, _) in markdown::events(text)? {
        if let Event::Start(Tag::Image { dest_url, .. }) = event
            && !dest_url.starts_with("data:")
            && !named.iter().any(|known| *known == *dest_url)
        {
            named.push(dest_url.into_string());
        }
    }
    Ok(named)
}

/// Upright, without its location, and no larger than `room`, which is in twentieths of a point.
/// `Ok(None)` if it was not given, and an error says why it cannot be shown.
pub fn embedded(
    address: &str,
    given: &[(&str, &[u8])],
    room: (usize, usize),
) -> std::result::Result<Option<Pic>, String> {
    let inline = address.strip_prefix("data:").and_then(|rest| rest.split_once(";base64,"));
    let inline =
        inline.map(|(_, data)| base64::engine::general_purpose::STANDARD.decode(data).unwrap_or_default());
    let Some(bytes) =
        inline.as_deref().or_else(|| given.iter().find(|(own, _)| *own == address).map(|(_, bytes)| *bytes))
    else {
        return Ok(None);
    };
    let is_photo = bytes.starts_with(b"\xFF\xD8") || bytes.get(4..8) == Some(b"ftyp");
    let first =
        Adjustment { pages: Selection::Pages(vec![(1, 1)]), quarter_turns: 0, max_side: Some(MAX_SIDE) };
    let (mut pages, _) = export(bytes, &first, if is_photo { Encoding::Jpeg } else { Encoding::Png })
        .map_err(|error| error.message)?;
    Ok(pages.pop().map(|(_, picture)| {
        let [width, height] = [picture.width, picture.height].map(|pixels| f64::from(pixels) * UNITS_A_PIXEL);
        let scale =
            (room.0 as f64 * UNITS_A_TWIP / width).min(room.1 as f64 * UNITS_A_TWIP / height).min(1.0);
        Pic::new_with_dimensions(picture.bytes, picture.width, picture.height)
            .size((width * scale) as u32, (height * scale) as u32)
    }))
}
