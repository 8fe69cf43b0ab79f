//! Turns bytes into text. Every reader in Porchlight decodes through here.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// The detector is slow, and sure of itself long before it has seen this much.
const EVIDENCE_BYTES: usize = 64 * 1024;

/// The encoding of a text that starts with `sample`, and the length of its byte-order mark.
/// `whole` says that nothing follows the sample.
pub fn encoding_of(sample: &[u8], whole: bool) -> (&'static Encoding, usize) {
    encoding_in(crate::region::domain, sample, whole)
}

/// The same for a text from the internet `domain`, which is asked for only if there is something to guess.
pub(crate) fn encoding_in(
    domain: fn() -> Option<&'static str>,
    sample: &[u8],
    whole: bool,
) -> (&'static Encoding, usize) {
    if let Some(marked) = Encoding::for_bom(sample) {
        return marked;
    }
    let invalid_at = Encoding::utf8_valid_up_to(sample);
    let invalid_at = match std::str::from_utf8(&sample[invalid_at..]) {
        Err(error) if whole || error.error_len().is_some() => invalid_at,
        _ => return (UTF_8, 0),
    };
    let start = memchr::memrchr(b'\n', &sample[..invalid_at]).unwrap_or(0);
    let end = sample.len().min(invalid_at + EVIDENCE_BYTES);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample[start..end], whole && end == sample.len());
    (detector.guess(domain().map(str::as_bytes), Utf8Detection::Deny), 0)
}

/// Decodes a whole text. A byte-order mark outranks the `declared` encoding, which outranks a guess.
pub fn decode<'a>(bytes: &'a [u8], declared: Option<&'static Encoding>) -> Cow<'a, str> {
    declared.unwrap_or_else(|| encoding_of(bytes, true).0).decode(bytes).0
}

/// The encoding that a `charset` label names.
pub fn named(label: &str) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(label.trim_matches(['"', '\'', ' ']).as_bytes())
}
