//! Builds the smallest file of each format that shows what a test is about.

pub mod binary;
pub mod pdf;
pub mod zipped;
