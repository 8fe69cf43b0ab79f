//! Numbers as people type them: `1.234,50`, `$1,199.00`, `(45)`, `12 %`, `CHF 1'200.–`.
//!
//! Start at [`Typed::parse`] for what a number is worth, or at [`Written::parse`] for how it is spelled.

mod decimal;
mod typed;
mod written;

pub use decimal::Decimal;
pub use typed::{Side, Typed};
pub use written::{Digits, Mark, Written};
