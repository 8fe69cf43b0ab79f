//! Turns bytes into text. Every reader in Porchlight decodes through here.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// The encoding of a text that starts with `sample`, and the length of its byte-order mark.
/// `whole` says that nothing follows the sample.
pub fn encoding_of(sample: &[u8], whole: bool) -> (&'static Encoding, usize) {
    Encoding::for_bom(sample).unwrap_or_else(|| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(sample, whole);
        (detector.guess(None, Utf8Detection::Allow), 0)
    })
}
