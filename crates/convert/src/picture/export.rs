//! Saves pictures in another format or size, and readies them for a page.

use std::io::Cursor;

use exif::{Context, Field, In, Tag};
use image::codecs::png::CompressionType;
use image::imageops::FilterType;
use image::{DynamicImage, ImageFormat};
use img_parts::jpeg::{Jpeg, markers};
use serde::{Deserialize, Serialize};

use super::decoding::{Decoded, decode, opened_at, pages};
use super::{Details, Picture, exif_of, is_animated, jpeg, on_white, png};
use crate::{Error, Selection};

const QUALITY: u8 = 88;
/// What describes the picture itself, of all that the first part of EXIF may hold.
const KEPT_TAGS: [Tag; 6] =
    [Tag::Make, Tag::Model, Tag::DateTime, Tag::Artist, Tag::Copyright, Tag::ImageDescription];
/// These would be untrue of the new file, or may hold the location too.
const DROPPED_TAGS: [Tag; 4] = [Tag::PixelXDimension, Tag::PixelYDimension, Tag::MakerNote, Tag::SubjectArea];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Encoding {
    Jpeg,
    Png,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Adjustment {
    /// Of a PDF or a TIFF.
    pub pages: Selection,
    /// Clockwise.
    pub quarter_turns: u8,
    /// In pixels. A picture is never enlarged.
    pub max_side: Option<u32>,
}

type Numbered<T> = Vec<(u32, T)>;

/// Each chosen page with its number, and what was lost. A copy with a `max_side` loses its location.
pub fn export(
    bytes: &[u8],
    adjustment: &Adjustment,
    encoding: Encoding,
) -> Result<(Numbered<Picture>, Vec<String>), Error> {
    let exif = exif_of(Cursor::new(bytes));
    let fields = exif.iter().flat_map(|exif| exif.fields()).filter(|field| field.ifd_num == In::PRIMARY);
    let (located, others): (Vec<&Field>, Vec<&Field>) =
        fields.partition(|field| field.tag.context() == Context::Gps);
    let is_kept = |field: &&Field| {
        KEPT_TAGS.contains(&field.tag)
            || field.tag.context() == Context::Exif && !DROPPED_TAGS.contains(&field.tag)
    };
    let kept = others
        .into_iter()
        .filter(is_kept)
        .chain(located.iter().copied().filter(|_| adjustment.max_side.is_none()));
    let exif = written(kept.filter(|field| !matches!(field.value, exif::Value::Unknown(..))));

    let mut notes = Vec::from_iter((!located.is_empty()).then(|| match adjustment.max_side {
        Some(_) => "The copy does not say where it was taken.".to_owned(),
        None => "The copy still says where it was taken. One made with max_side does not.".to_owned(),
    }));
    let pictures = each_page(bytes, adjustment, &mut notes, |_, Decoded { image, profile, .. }| {
        encode_with(&adjusted(image, adjustment), encoding, Details { profile, exif: exif.clone() })
    })?;
    Ok((pictures, notes))
}

pub(crate) fn encoded(
    image: DynamicImage,
    adjustment: &Adjustment,
    encoding: Encoding,
) -> Result<Picture, Error> {
    encode_with(&adjusted(image, adjustment), encoding, Details::default())
}

fn encode_with(image: &DynamicImage, encoding: Encoding, details: Details) -> Result<Picture, Error> {
    match encoding {
        Encoding::Jpeg => jpeg(image, QUALITY, details),
        Encoding::Png if matches!(image, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_)) => {
            png(&image.to_rgba16().into(), CompressionType::Default, details)
        }
        Encoding::Png => png(image, CompressionType::Default, details),
    }
}

fn written<'f>(fields: impl Iterator<Item = &'f Field>) -> Option<Vec<u8>> {
    let (mut writer, mut bytes) = (exif::experimental::Writer::new(), Cursor::new(Vec::new()));
    let mut fields = fields.peekable();
    fields.peek()?;
    // The writer wants at least one field in the first part.
    let upright = Field { tag: Tag::Orientation, ifd_num: In::PRIMARY, value: exif::Value::Short(vec![1]) };
    writer.push_field(&upright);
    fields.for_each(|field| writer.push_field(field));
    writer.write(&mut bytes, false).ok()?;
    Some(bytes.into_inner())
}

fn each_page<T>(
    bytes: &[u8],
    adjustment: &Adjustment,
    notes: &mut Vec<String>,
    make: impl Fn(&[u8], Decoded) -> Result<T, Error>,
) -> Result<Numbered<T>, Error> {
    if image::guess_format(bytes).is_ok_and(|format| is_animated(bytes, format)) {
        notes.push("Only its first frame was kept.".into());
    }
    if is_cut_short(bytes) {
        notes.push("It is incomplete, so part of it may be blank. Get a fresh copy of it.".into());
    }
    let all = pages(bytes);
    let page = |number: u32| {
        let bytes = opened_at(bytes, all[number as usize - 1]);
        Ok((number, make(&bytes, decode(&bytes)?)?))
    };
    adjustment.pages.pages_as_listed(all.len() as u32)?.into_iter().map(page).collect()
}

/// The decoder fills in whatever is missing of a JPEG.
fn is_cut_short(bytes: &[u8]) -> bool {
    let last = |marker| memchr::memmem::rfind(bytes, &[0xFF, marker]);
    let has_end = || {
        Jpeg::from_bytes(bytes.to_vec().into()).is_ok_and(|jpeg| {
            jpeg.segments().iter().any(|segment| {
                segment.has_entropy()
                    && memchr::memmem::find(&segment.clone().encoder().bytes(), &[0xFF, markers::EOI])
                        .is_some()
            })
        })
    };
    bytes.starts_with(&[0xFF, markers::SOI]) && last(markers::EOI) < last(markers::SOS) && !has_end()
}

fn is_too_large(image: &DynamicImage, adjustment: &Adjustment) -> bool {
    adjustment.max_side.is_some_and(|side| image.width().max(image.height()) > side)
}

fn adjusted(image: DynamicImage, adjustment: &Adjustment) -> DynamicImage {
    let image = match adjustment.max_side.filter(|_| is_too_large(&image, adjustment)) {
        Some(side) => image.resize(side, side, FilterType::CatmullRom),
        None => image,
    };
    match adjustment.quarter_turns % 4 {
        1 => image.rotate90(),
        2 => image.rotate180(),
        3 => image.rotate270(),
        _ => image,
    }
}

/// A picture as a PDF holds it, which says nothing of where it was taken.
pub struct Printable {
    pub pixels: Pixels,
    pub is_gray: bool,
    /// As it is stored.
    pub size: (u32, u32),
    /// How to turn it for showing, as EXIF numbers that.
    pub orientation: u8,
    pub profile: Option<Vec<u8>>,
}

pub enum Pixels {
    Jpeg(Vec<u8>),
    /// A byte for each colour.
    Plain(Vec<u8>),
}

/// Each chosen page, and what was lost. A JPEG is not compressed again unless it has to be changed.
pub fn printable(bytes: &[u8], adjustment: &Adjustment) -> Result<(Vec<Printable>, Vec<String>), Error> {
    let mut notes = Vec::new();
    let pages = each_page(bytes, adjustment, &mut notes, |bytes, decoded| {
        let is_unchanged = !is_cut_short(bytes)
            && adjustment.quarter_turns.is_multiple_of(4)
            && !is_too_large(&decoded.image, adjustment);
        let is_photo = decoded.is_photo() || decoded.format == Some(ImageFormat::WebP);
        let Decoded { image, orientation, profile, .. } = decoded;
        if let Some((bare, is_gray)) = is_unchanged.then(|| bare_jpeg(bytes)).flatten() {
            let orientation = orientation.to_exif();
            let size = if orientation > 4 {
                (image.height(), image.width())
            } else {
                (image.width(), image.height())
            };
            return Ok(Printable { pixels: Pixels::Jpeg(bare), is_gray, size, orientation, profile });
        }
        let image = adjusted(image, adjustment);
        let is_gray = !is_photo && !image.color().has_color() && !image.has_alpha();
        let pixels = match () {
            _ if is_photo => Pixels::Jpeg(jpeg(&image, QUALITY, Details::default())?.bytes),
            _ if is_gray => Pixels::Plain(image.to_luma8().into_raw()),
            _ => Pixels::Plain(on_white(&image).into_raw()),
        };
        Ok(Printable { pixels, is_gray, size: (image.width(), image.height()), orientation: 1, profile })
    })?;
    Ok((pages.into_iter().map(|(_, page)| page).collect(), notes))
}

/// A JPEG without what its camera wrote into it, and whether it is gray. `None` for any other, and one made for printing inks.
fn bare_jpeg(bytes: &[u8]) -> Option<(Vec<u8>, bool)> {
    let mut jpeg = Jpeg::from_bytes(bytes.to_vec().into()).ok()?;
    let frame = jpeg
        .segments()
        .iter()
        .find(|segment| matches!(segment.marker(), markers::SOF0 | markers::SOF1 | markers::SOF2))?;
    let colors = *frame.contents().get(5).filter(|colors| matches!(colors, 1 | 3))?;
    jpeg.segments_mut().retain(|segment| {
        !matches!(segment.marker(), markers::APP1..=markers::APP13 | markers::APP15 | markers::COM)
    });
    let mut bare = jpeg.encoder().bytes().to_vec();
    // Phones put further pictures, and even films, after the end.
    let scan = memchr::memmem::find(&bare, &[0xFF, markers::SOS])?;
    if let Some(end) = memchr::memmem::find(&bare[scan..], &[0xFF, markers::EOI]) {
        bare.truncate(scan + end + 2);
    }
    Some((bare, colors == 1))
}
