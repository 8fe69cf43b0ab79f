use std::io::Cursor;

use exif::experimental::Writer;
use exif::{Field, In, Tag, Value};
use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::codecs::webp::WebPEncoder;
use image::{ExtendedColorType, ImageEncoder, ImageFormat, RgbImage};
use porchlight_convert::picture::{date_taken, for_assistant};

use crate::assert_has;

fn exif(texts: &[(Tag, &str)]) -> Vec<u8> {
    let field = |(tag, text): &(Tag, &str)| Field {
        tag: *tag,
        ifd_num: In::PRIMARY,
        value: Value::Ascii(vec![text.as_bytes().to_vec()]),
    };
    let fields: Vec<Field> = texts.iter().map(field).collect();
    let (mut writer, mut tiff) = (Writer::new(), Cursor::new(Vec::new()));
    fields.iter().for_each(|field| writer.push_field(field));
    writer.write(&mut tiff, false).unwrap();
    tiff.into_inner()
}

/// The boxes of a HEIC file that hold EXIF, and no picture.
fn heic(exif: &[u8]) -> Vec<u8> {
    let boxed = |name: &str, parts: &[&[u8]]| {
        let content = parts.concat();
        [&(content.len() as u32 + 8).to_be_bytes(), name.as_bytes(), &content].concat()
    };
    let length = (exif.len() as u32 + 4).to_be_bytes();
    let place = boxed("iloc", &[&[1, 0, 0, 0, 0x04, 0, 0, 1], &[0, 1, 0, 1, 0, 0, 0, 1], &length]);
    let entry = boxed("infe", &[&[2, 0, 0, 0, 0, 1, 0, 0], b"Exif\0"]);
    let (items, data) = (boxed("iinf", &[&[0, 0, 0, 0, 0, 1], &entry]), boxed("idat", &[&[0; 4], exif]));
    [boxed("ftyp", &[b"heic\0\0\0\0mif1heic"]), boxed("meta", &[&[0; 4], &place, &items, &data])].concat()
}

#[test]
fn a_large_photo_is_scaled_and_a_heic_without_one_is_refused() {
    let mut wide = Cursor::new(Vec::new());
    RgbImage::new(6000, 120).write_to(&mut wide, ImageFormat::Bmp).unwrap();
    let picture = for_assistant(wide.get_ref()).unwrap();
    assert_eq!((picture.width, picture.height, picture.mime.as_str()), (1568, 31, "image/png"));
    assert_eq!(image::load_from_memory(&picture.bytes).unwrap().width(), 1568);
    assert_eq!(for_assistant(&picture.bytes).unwrap(), picture);
    let cause = if cfg!(feature = "heic") { "damaged" } else { "Export it as JPEG" };
    assert_has(&for_assistant(&heic(&[])).unwrap_err().message, &[cause]);
}

#[test]
fn the_date_taken_is_read_from_every_container() {
    fn encode(mut encoder: impl ImageEncoder, exif: &[u8]) {
        encoder.set_exif_metadata(exif.to_vec()).unwrap();
        encoder.write_image(&[0; 3], 1, 1, ExtendedColorType::Rgb8).unwrap();
    }
    let tiff = exif(&[(Tag::DateTimeOriginal, "2024:07:14 09:30:05"), (Tag::OffsetTimeOriginal, "-03:30")]);
    let [mut jpeg, mut png, mut webp] = [const { Vec::new() }; 3];
    encode(JpegEncoder::new(&mut jpeg), &tiff);
    encode(PngEncoder::new(&mut png), &tiff);
    encode(WebPEncoder::new_lossless(&mut webp), &tiff);
    for file in [jpeg, png, webp, heic(&tiff), tiff] {
        assert_eq!(date_taken(Cursor::new(file)).as_deref(), Some("2024-07-14T09:30:05-03:30"));
    }
}

#[test]
fn an_unset_clock_or_a_date_of_editing_is_no_date_taken() {
    for field in [(Tag::DateTimeOriginal, "0000:00:00 00:00:00"), (Tag::DateTime, "2024:07:14 09:30:05")] {
        assert_eq!(date_taken(Cursor::new(exif(&[field]))), None);
    }
}
