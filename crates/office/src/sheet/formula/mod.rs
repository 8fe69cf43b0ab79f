//! The text of formulas: its parts, what it reads, and how it changes when it is copied. Nothing here calculates.

mod calls;
mod check;
mod tokens;

pub use calls::{Call, Calls, bare_name};
pub use check::checked;
use porchlight_convert::address::{Position, Reference};
pub use tokens::{Kind, Token, tokens};

/// What Excel puts in place of cells that are gone.
pub const BROKEN: &str = "#REF!";

/// The formula with each token replaced for which `change` gives a text.
pub fn rewritten(formula: &str, mut change: impl FnMut(&Token) -> Option<String>) -> String {
    let (mut text, mut at) = (String::with_capacity(formula.len()), 0);
    for token in tokens(formula) {
        if let Some(new) = change(&token) {
            text.extend([&formula[at..token.span.start], &new]);
            at = token.span.end;
        }
    }
    text + &formula[at..]
}

/// The formula with each reference led elsewhere. `None` breaks it.
pub fn redirected(formula: &str, mut lead: impl FnMut(&Token, Reference) -> Option<Reference>) -> String {
    rewritten(formula, |token| {
        let Kind::Cells(old) = token.kind else { return None };
        match lead(token, old) {
            Some(new) if new.area() == old.area() => None,
            Some(new) => Some(format!("{}{new}", token.prefix)),
            None => Some(format!("{}{BROKEN}", token.prefix)),
        }
    })
}

/// The formula as it reads once copied from one cell to another.
pub fn copied(formula: &str, from: Position, to: Position) -> String {
    redirected(formula, |_, reference| reference.copied(from, to))
}

/// The references that name no sheet.
pub fn own_references(formula: &str) -> impl Iterator<Item = Reference> {
    tokens(formula).filter_map(|token| match token.kind {
        Kind::Cells(reference) if token.prefix.is_empty() => Some(reference),
        _ => None,
    })
}

/// What stands before a reference to this sheet. Quotes are always allowed, and Excel drops those it does not need.
pub fn prefix_for(sheet: &str) -> String {
    format!("'{}'!", sheet.replace('\'', "''"))
}
