//! The converter's public interface, on small documents that `make` generates.
#![allow(clippy::unwrap_used)]

mod charts;
mod damage;
mod delimited;
mod exports;
mod forms;
mod html;
mod looks;
mod mail;
mod make;
mod office;
mod pdf;
mod pictures;
mod sheets;
mod totals;

use porchlight_convert::{Converted, Error, Format, Request, Selection, convert};

fn request(extension: &str) -> Request {
    Request { hint: Format::from_extension(extension), ..Request::default() }
}

fn select(bytes: impl AsRef<[u8]>, extension: &str, selection: Selection) -> Result<Converted, Error> {
    convert(bytes.as_ref(), &Request { selection, ..request(extension) })
}

#[track_caller]
fn markdown(bytes: impl AsRef<[u8]>, extension: &str) -> String {
    select(bytes, extension, Selection::Whole).unwrap().markdown
}

#[track_caller]
fn refusal(bytes: impl AsRef<[u8]>, extension: &str) -> Error {
    select(bytes, extension, Selection::Whole).unwrap_err()
}

/// Asserts that `text` has all the `phrases`, in this order.
#[track_caller]
fn assert_has(text: &str, phrases: &[&str]) {
    let mut rest = text;
    for phrase in phrases {
        let Some((_, after)) = rest.split_once(phrase) else {
            panic!("no {phrase:?} in its place in:\n{text}")
        };
        rest = after;
    }
}

#[track_caller]
fn assert_lacks(text: &str, phrases: &[&str]) {
    for phrase in phrases {
        assert!(!text.contains(phrase), "{phrase:?} is in:\n{text}");
    }
}
