//! Judges one reading of a page against another.

use crate::markdown::{Block, flatten};

/// Whether much of the text is what a font without a character map decodes to.
pub fn is_garbled(blocks: &[Block]) -> bool {
    let text = flatten(blocks);
    let is_junk = |c: &char| matches!(c, '\u{fffd}' | '\u{e000}'..='\u{efff}');
    text.chars().filter(is_junk).count() * 4 > text.chars().filter(|c| !c.is_whitespace()).count()
}

/// Whether `second` has clearly more readable text than `first`.
pub fn recovers_text(first: &[Block], second: &[Block]) -> bool {
    let letters = |blocks| flatten(blocks).chars().filter(|c| c.is_alphanumeric()).count();
    !is_garbled(second) && letters(second) * 10 > letters(first) * 11
}
