//! Pictures, for looking at and as bytes.

use std::io::Write;

use flate2::write::ZlibEncoder;
use flate2::{Compression, Crc};
use serde_json::json;

use crate::common::*;
use crate::support::Home;

fn chunk(kind: &[u8], data: &[u8]) -> Vec<u8> {
    let mut crc = Crc::new();
    crc.update(&[kind, data].concat());
    [&(data.len() as u32).to_be_bytes(), kind, data, &crc.sum().to_be_bytes()].concat()
}

/// A grey ramp, stored without compression.
fn png(width: u32, height: u32) -> Vec<u8> {
    let mut pixels = ZlibEncoder::new(Vec::new(), Compression::none());
    let row: Vec<_> = (0..=width).map(|column| (column * 255 / width) as u8).collect();
    pixels.write_all(&[&[0], &row[1..]].concat().repeat(height as usize)).unwrap();
    let header = [&width.to_be_bytes()[..], &height.to_be_bytes(), &[8, 0, 0, 0, 0]].concat();
    [
        b"\x89PNG\r\n\x1A\n".to_vec(),
        chunk(b"IHDR", &header),
        chunk(b"IDAT", &pixels.finish().unwrap()),
        chunk(b"IEND", b""),
    ]
    .concat()
}

/// Of a PNG or a baseline JPEG.
fn width(picture: &[u8]) -> u16 {
    let frame = || picture.windows(2).position(|marker| marker == b"\xFF\xC0").unwrap() + 7;
    let at = if picture.starts_with(b"\x89PNG") { 18 } else { frame() };
    u16::from_be_bytes([picture[at], picture[at + 1]])
}

#[test]
fn a_picture_is_an_image_block_from_every_reading_tool() {
    let (home, mut server) = serving(&[]);
    home.write("R/misnamed.jpg", png(40, 30));
    let (one, several) = (json!("misnamed.jpg"), json!(["misnamed.jpg"]));
    for (tool, name, value) in [
        ("read_file", "path", &one),
        ("read_media_file", "path", &one),
        ("read_multiple_files", "paths", &several),
        ("read", "sources", &several),
    ] {
        let block = server.attempt(tool, json!({ name: value })).content.pop().unwrap();
        assert_fields(&block, json!({ "type": "image", "mimeType": "image/png" }));
        assert_eq!(width(&decoded(&block["data"])), 40);
    }
}

#[test]
fn a_huge_picture_is_scaled_and_a_damaged_one_is_refused() {
    let (home, mut server) = serving(&[("a.svg", "<svg xmlns='http://www.w3.org/2000/svg'/>")]);
    home.write("R/wide.png", png(6000, 200));
    let picture = decoded(&server.attempt("read_file", json!({ "path": "wide.png" })).content[0]["data"]);
    assert!(width(&picture) == 1568 && picture.len() <= 700_000);
    home.write("R/a.heic", b"\0\0\0\x18ftypheic\0\0\0\0mif1heic\0\0\0\x08meta");
    assert_has(&server.refusal("read_media_file", json!({ "path": "a.heic" })), &["damaged"]);
    home.write("R/cut.png", &png(40, 30)[..100]);
    assert_has(&server.refusal("read_file", json!({ "path": "cut.png" })), &["damaged"]);
    assert_eq!(
        server.attempt("read_media_file", json!({ "path": "a.svg" })).content[0]["resource"]["mimeType"],
        "image/svg+xml"
    );
}

#[test]
fn base64_is_compressed_above_the_threshold_and_never_resized() {
    let (home, small, large) = (Home::new(), png(20, 20), png(2000, 50));
    let mut server = server_with(&home, &[], &[("CONDUIT_IMAGE_COMPRESSION_THRESHOLD_BYTES", "1000")]);
    let mut base64 =
        |picture: &[u8]| read(&mut server, &home.write("R/a.png", picture), json!({ "format": "base64" }));
    let item = base64(&small);
    assert_eq!((decoded(&item["content"]), item.get("compression_applied")), (small, None));
    let item = base64(&large);
    let compressed = decoded(&item["content"]);
    assert_fields(
        &item,
        json!({ "compression_applied": true, "original_size_bytes": large.len(), "size_bytes": compressed.len(), "mime_type": "image/png" }),
    );
    assert_eq!(width(&compressed), 2000);
    let item = base64(&large[..2000]);
    assert!(item["compression_applied"] == false && item["compression_error_note"].is_string());
    assert_eq!(decoded(&item["content"]), large[..2000]);
}

#[test]
fn metadata_says_when_a_photo_was_taken() {
    const END_OF_HEADER: usize = 33;
    // One directory points to a second, whose one field is DateTimeOriginal.
    let exif = b"MM\0*\0\0\0\x08\0\x01\x87\x69\0\x04\0\0\0\x01\0\0\0\x1A\0\0\0\0\
        \0\x01\x90\x03\0\x02\0\0\0\x14\0\0\0\x2C\0\0\0\x002024:07:14 09:30:00\0";
    let ((home, mut server), plain) = (serving(&[]), png(4, 4));
    home.write("R/a.png", [&plain[..END_OF_HEADER], &chunk(b"eXIf", exif), &plain[END_OF_HEADER..]].concat());
    let taken = "2024-07-14T09:30:00";
    assert_eq!(
        read(&mut server, "a.png", json!({ "operation": "metadata" }))["metadata"]["date_taken"],
        taken
    );
    assert_eq!(server.json("get_file_info", json!({ "path": "a.png" }))["dateTaken"], taken);
}
