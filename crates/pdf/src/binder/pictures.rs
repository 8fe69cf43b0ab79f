//! Puts a picture on a page of its own.

use lopdf::{Dictionary, Document, Object, Stream, dictionary};
use porchlight_convert::Paper;
use porchlight_convert::picture::{Pixels, Printable};

/// In points. Printers cannot reach a sheet's very edge.
const MARGIN: f32 = 18.0;
/// By EXIF's number for a turn or mirroring, how it maps the unit square.
const TURNS: [&str; 8] = [
    "1 0 0 1 0 0",
    "-1 0 0 1 1 0",
    "-1 0 0 -1 1 1",
    "1 0 0 -1 0 1",
    "0 -1 -1 0 1 1",
    "0 -1 1 0 0 1",
    "0 1 1 0 0 0",
    "0 1 -1 0 1 0",
];

pub fn page(picture: Printable, paper: Paper, document: &mut Document) -> Dictionary {
    let (stored_width, stored_height) = picture.size;
    let (width, height) = match picture.orientation {
        5.. => (stored_height as f32, stored_width as f32),
        _ => (stored_width as f32, stored_height as f32),
    };
    let [short, long] = <[u32; 2]>::from(paper.size()).map(|twentieths| twentieths as f32 / 20.0);
    let (page_width, page_height) = if width > height { (long, short) } else { (short, long) };
    // A small picture would only get blurred.
    let scale = ((page_width - 2.0 * MARGIN) / width).min((page_height - 2.0 * MARGIN) / height).min(1.0);
    let (width, height) = (width * scale, height * scale);
    let turn = TURNS[usize::from(picture.orientation.clamp(1, 8)) - 1];
    let content = format!(
        "q {width} 0 0 {height} {} {} cm {turn} cm /Picture Do Q",
        (page_width - width) / 2.0,
        (page_height - height) / 2.0
    );

    let colors: Object = match picture.profile {
        _ if picture.is_gray => "DeviceGray".into(),
        Some(profile) => {
            vec!["ICCBased".into(), document.add_object(packed(dictionary! { "N" => 3 }, profile)).into()]
                .into()
        }
        None => "DeviceRGB".into(),
    };
    let mut image = dictionary! {
        "Type" => "XObject", "Subtype" => "Image", "Width" => stored_width, "Height" => stored_height, "BitsPerComponent" => 8, "ColorSpace" => colors,
    };
    let image = document.add_object(match picture.pixels {
        Pixels::Plain(bytes) => packed(image, bytes),
        Pixels::Jpeg(bytes) => {
            image.set("Filter", "DCTDecode");
            Stream::new(image, bytes)
        }
    });
    dictionary! {
        "Type" => "Page",
        "MediaBox" => [0.0, 0.0, page_width, page_height].map(Object::from).to_vec(),
        "Resources" => dictionary! { "XObject" => dictionary! { "Picture" => image } },
        "Contents" => document.add_object(Stream::new(Dictionary::new(), content.into())),
    }
}

fn packed(dictionary: Dictionary, bytes: Vec<u8>) -> Stream {
    let mut stream = Stream::new(dictionary, bytes);
    // If that fails, it stays as it is.
    let _ = stream.compress();
    stream
}
