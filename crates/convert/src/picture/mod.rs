//! Makes pictures small enough to send, recompresses them on request and tells when they were taken.

mod decoding;
mod export;

use std::io::{BufRead, Cursor, Read, Seek};

use exif::{In, Tag};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{AnimationDecoder, DynamicImage, ImageEncoder, ImageError, ImageFormat, RgbImage};
use serde::{Deserialize, Serialize};

use crate::{Error, ErrorKind, error};
use decoding::{Decoded, decode};
pub(crate) use export::encoded;
pub use export::{Adjustment, Encoding, Pixels, Printable, export, printable};

/// Assistants scale anything larger down themselves.
pub(crate) const MAX_SIDE: u32 = 1568;
/// Keeps a reply under a megabyte once it is in base64.
const MAX_BYTES: usize = 700_000;
/// A TIFF has no separate EXIF block, so it has to be read whole, up to this much.
const MAX_TIFF_BYTES: u64 = 128 << 20;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    pub bytes: Vec<u8>,
    pub mime: String,
    pub width: u32,
    pub height: u32,
}

impl Picture {
    fn new(bytes: Vec<u8>, format: ImageFormat, image: &DynamicImage) -> Self {
        Self { bytes, mime: format.to_mime_type().into(), width: image.width(), height: image.height() }
    }
}

/// An upright PNG, JPEG, GIF or WebP of at most 1568 pixels a side and 700 KB. A picture that is all
/// of that already comes back unchanged.
pub fn for_assistant(bytes: &[u8]) -> Result<Picture, Error> {
    let decoded = decode(bytes)?;
    let is_small = bytes.len() <= MAX_BYTES && decoded.image.width().max(decoded.image.height()) <= MAX_SIDE;
    if let Some(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::Gif | ImageFormat::WebP)) =
        decoded.format
        && is_small
        && !decoded.is_turned()
    {
        return Ok(Picture::new(bytes.to_vec(), format, &decoded.image));
    }
    let sharp = !decoded.is_photo();
    fit(decoded.image, sharp)
}

/// Recompresses without resizing: JPEG and opaque WebP become JPEG at `quality` (1 to 100), PNG and
/// transparent WebP become lossless PNG. The original comes back when that would not make it smaller
/// or would stop it moving.
pub fn compress(bytes: &[u8], quality: u8) -> Result<Picture, Error> {
    let Decoded { image, format, profile, .. } = decode(bytes)?;
    let Some(format) = format else { return jpeg(&image, quality.clamp(1, 100), profile.into()) };
    let smaller = match format {
        _ if is_animated(bytes, format) => None,
        ImageFormat::Png => Some(png(&image, CompressionType::Best, profile.into())?),
        ImageFormat::WebP if is_transparent(&image) => {
            Some(png(&image, CompressionType::Best, profile.into())?)
        }
        ImageFormat::Jpeg | ImageFormat::WebP => Some(jpeg(&image, quality.clamp(1, 100), profile.into())?),
        _ => None,
    };
    let smaller = smaller.filter(|smaller| smaller.bytes.len() < bytes.len());
    Ok(smaller.unwrap_or_else(|| Picture::new(bytes.to_vec(), format, &image)))
}

/// When a JPEG, PNG, TIFF, WebP or HEIC photo was taken, like "2024-07-14T09:30:00". The offset from
/// UTC follows if the camera recorded it.
pub fn date_taken(reader: impl BufRead + Seek) -> Option<String> {
    let exif = exif_of(reader)?;
    let text = |tag| match &exif.get_field(tag, In::PRIMARY)?.value {
        exif::Value::Ascii(texts) => texts.first(),
        _ => None,
    };
    let moment = |(date, offset)| {
        let mut moment = exif::DateTime::from_ascii(text(date)?).ok()?;
        text(offset).inspect(|offset| _ = moment.parse_offset(offset));
        // A camera whose clock was never set writes zeros.
        ((1..=12).contains(&moment.month) && (1..=31).contains(&moment.day)).then_some(moment)
    };
    let tags = [
        (Tag::DateTimeOriginal, Tag::OffsetTimeOriginal),
        (Tag::DateTimeDigitized, Tag::OffsetTimeDigitized),
    ];
    let taken = tags.into_iter().find_map(moment)?;
    let zone = taken.offset.map(|minutes| {
        format!("{}{:02}:{:02}", if minutes < 0 { '-' } else { '+' }, minutes.abs() / 60, minutes.abs() % 60)
    });
    Some(taken.to_string().replace(' ', "T") + &zone.unwrap_or_default())
}

fn exif_of(mut reader: impl BufRead + Seek) -> Option<exif::Exif> {
    let mut parser = exif::Reader::new();
    parser.continue_on_error(true);
    let read = || match reader.fill_buf()? {
        [b'I', b'I', ..] | [b'M', b'M', ..] => {
            let mut bytes = Vec::new();
            reader.take(MAX_TIFF_BYTES).read_to_end(&mut bytes)?;
            parser.read_raw(bytes)
        }
        _ => parser.read_from_container(&mut reader),
    };
    error::survive(read)?.or_else(|error| error.distill_partial_result(|_| {})).ok()
}

/// Scales and encodes within the limits. `sharp` tries PNG first, which suits text and drawings.
pub(crate) fn fit(mut image: DynamicImage, sharp: bool) -> Result<Picture, Error> {
    if image.width().max(image.height()) > MAX_SIDE {
        image = image.thumbnail(MAX_SIDE, MAX_SIDE);
    }
    if sharp {
        let eight_bit = if image.has_alpha() { image.to_rgba8().into() } else { image.to_rgb8().into() };
        let picture = png(&eight_bit, CompressionType::Default, Details::default())?;
        if picture.bytes.len() <= MAX_BYTES {
            return Ok(picture);
        }
    }
    loop {
        let picture = jpeg(&image, 80, Details::default())?;
        if picture.bytes.len() <= MAX_BYTES {
            return Ok(picture);
        }
        let scale = (MAX_BYTES as f32 / picture.bytes.len() as f32).sqrt() * 0.95;
        let side = (image.width().max(image.height()) as f32 * scale) as u32;
        image = image.thumbnail(side, side);
    }
}

fn is_animated(bytes: &[u8], format: ImageFormat) -> bool {
    let source = Cursor::new(bytes);
    match format {
        ImageFormat::Png => {
            image::codecs::png::PngDecoder::new(source).and_then(|png| png.is_apng()).unwrap_or(false)
        }
        ImageFormat::Gif => {
            image::codecs::gif::GifDecoder::new(source).is_ok_and(|gif| gif.into_frames().nth(1).is_some())
        }
        ImageFormat::WebP => {
            image::codecs::webp::WebPDecoder::new(source).is_ok_and(|webp| webp.has_animation())
        }
        _ => false,
    }
}

fn is_transparent(image: &DynamicImage) -> bool {
    image.has_alpha() && image.to_rgba8().pixels().any(|pixel| pixel[3] < u8::MAX)
}

/// What is written beside the pixels.
#[derive(Default)]
struct Details {
    profile: Option<Vec<u8>>,
    exif: Option<Vec<u8>>,
}

impl From<Option<Vec<u8>>> for Details {
    fn from(profile: Option<Vec<u8>>) -> Self {
        Self { profile, exif: None }
    }
}

fn png(image: &DynamicImage, effort: CompressionType, details: Details) -> Result<Picture, Error> {
    let mut bytes = Vec::new();
    encode(image, PngEncoder::new_with_quality(&mut bytes, effort, FilterType::Adaptive), details)?;
    Ok(Picture::new(bytes, ImageFormat::Png, image))
}

fn jpeg(image: &DynamicImage, quality: u8, details: Details) -> Result<Picture, Error> {
    let opaque = if image.has_alpha() { on_white(image) } else { image.to_rgb8() };
    let mut bytes = Vec::new();
    encode(&opaque.into(), JpegEncoder::new_with_quality(&mut bytes, quality), details)?;
    Ok(Picture::new(bytes, ImageFormat::Jpeg, image))
}

fn encode(image: &DynamicImage, mut encoder: impl ImageEncoder, details: Details) -> Result<(), Error> {
    if let Some(profile) = details.profile {
        encoder.set_icc_profile(profile).map_err(|_| damaged())?;
    }
    if let Some(exif) = details.exif {
        encoder.set_exif_metadata(exif).map_err(|_| damaged())?;
    }
    image.write_with_encoder(encoder).map_err(explain)
}

/// JPEG has no transparency, and simply dropping it leaves dark text on black.
fn on_white(image: &DynamicImage) -> RgbImage {
    let source = image.to_rgba8();
    RgbImage::from_fn(source.width(), source.height(), |x, y| {
        let [red, green, blue, alpha] = source.get_pixel(x, y).0.map(u32::from);
        [red, green, blue].map(|channel| ((channel * alpha + 255 * (255 - alpha)) / 255) as u8).into()
    })
}

fn explain(error: ImageError) -> Error {
    match error {
        ImageError::Limits(_) => {
            Error::new(ErrorKind::TooLarge, "This picture has too many pixels to open. Save a smaller copy.")
        }
        ImageError::Unsupported(_) => Error::new(
            ErrorKind::Unsupported,
            "This picture is stored in a way Porchlight cannot open. Export it as JPEG or PNG first.",
        ),
        _ => damaged(),
    }
}

fn damaged() -> Error {
    Error::new(ErrorKind::Damaged, "This picture is damaged or incomplete. Get a fresh copy of it.")
}

pub(crate) fn page_count(bytes: &[u8]) -> u32 {
    decoding::pages(bytes).len() as u32
}

pub(crate) fn page_to_read(bytes: &[u8], page: u32) -> Result<RgbImage, Error> {
    let start = *decoding::pages(bytes).get(page as usize - 1).ok_or_else(damaged)?;
    let image = decode(&decoding::opened_at(bytes, start))?.image;
    Ok(if image.has_alpha() { on_white(&image) } else { image.into_rgb8() })
}
