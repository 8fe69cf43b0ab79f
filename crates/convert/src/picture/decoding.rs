//! From a picture's bytes to its pixels, upright.

use std::borrow::Cow;
use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Limits};

use super::{damaged, explain};
use crate::{Error, ErrorKind, error};

const MAX_DECODED_BYTES: u64 = 768 << 20;
const MAX_TIFF_PAGES: usize = 2000;

pub struct Decoded {
    pub image: DynamicImage,
    /// `None` for HEIC.
    pub format: Option<ImageFormat>,
    /// How it had to be turned or mirrored.
    pub orientation: Orientation,
    /// Its colour profile, if that describes red, green and blue.
    pub profile: Option<Vec<u8>>,
}

impl Decoded {
    pub fn is_turned(&self) -> bool {
        self.orientation != Orientation::NoTransforms
    }

    pub fn is_photo(&self) -> bool {
        matches!(self.format, None | Some(ImageFormat::Jpeg))
    }
}

/// Of a picture that has several, the first.
pub fn decode(bytes: &[u8]) -> Result<Decoded, Error> {
    if bytes.is_empty() {
        return Err(Error::empty());
    }
    let format = image::guess_format(bytes)
        .ok()
        .filter(|format| format.reading_enabled() && *format != ImageFormat::Avif);
    let read = || match format {
        Some(format) => decode_as(bytes, format).map_err(explain),
        #[cfg(feature = "heic")]
        None if bytes.get(4..8) == Some(b"ftyp") && !bytes[8..].starts_with(b"avi") => decode_heic(bytes),
        None => Err(Error::new(
            ErrorKind::Unsupported,
            "Porchlight cannot open this kind of picture. Export it as JPEG or PNG first.",
        )),
    };
    let mut decoded = error::survive(read).ok_or_else(damaged)??;
    decoded.profile.take_if(|profile| profile.get(16..20) != Some(b"RGB "));
    Ok(decoded)
}

fn decode_as(bytes: &[u8], format: ImageFormat) -> image::ImageResult<Decoded> {
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_DECODED_BYTES);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(limits.clone());
    let mut decoder = reader.into_decoder()?;
    limits.reserve(decoder.total_bytes())?;
    let (orientation, profile) =
        (decoder.orientation().unwrap_or(Orientation::NoTransforms), decoder.icc_profile().ok().flatten());
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(Decoded { image, format: Some(format), orientation, profile })
}

#[cfg(feature = "heic")]
fn decode_heic(bytes: &[u8]) -> Result<Decoded, Error> {
    let profile = hpvcd::read_heic_info(bytes).map_err(|_| damaged())?.color.icc;
    // The decoder turns it upright itself.
    let hpvcd::Rgb8Image { pixels, width, height } = hpvcd::decode_heic_rgb8(bytes).map_err(|_| damaged())?;
    let image = image::RgbImage::from_raw(width, height, pixels).ok_or_else(damaged)?.into();
    Ok(Decoded { image, format: None, orientation: Orientation::NoTransforms, profile })
}

/// Where each page of a TIFF is described. Any other picture is one page.
pub fn pages(bytes: &[u8]) -> Vec<Option<[u8; 4]>> {
    let is_little = bytes.starts_with(b"II*\0");
    if !is_little && !bytes.starts_with(b"MM\0*") {
        return vec![None];
    }
    let number = |digits: &[u8]| {
        let add = |number: usize, digit: &u8| number << 8 | usize::from(*digit);
        if is_little { digits.iter().rev().fold(0, add) } else { digits.iter().fold(0, add) }
    };
    let pointer = |at: usize| bytes.get(at..at + 4)?.try_into().ok().filter(|pointer| *pointer != [0; 4]);
    let mut pages: Vec<Option<[u8; 4]>> = Vec::new();
    let mut next = pointer(4);
    while let Some(start) = next
        .filter(|_| !pages.contains(&next) && pages.len() < MAX_TIFF_PAGES)
        .map(|pointer| number(&pointer))
    {
        pages.push(next);
        next = bytes.get(start..start + 2).and_then(|entries| pointer(start + 2 + 12 * number(entries)));
    }
    if pages.len() > 1 { pages } else { vec![None] }
}

/// The decoder reads only the page that the header points to.
pub fn opened_at(bytes: &[u8], page: Option<[u8; 4]>) -> Cow<'_, [u8]> {
    page.map_or(bytes.into(), |pointer| [&bytes[..4], &pointer, &bytes[8..]].concat().into())
}
