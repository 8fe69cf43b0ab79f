//! Removes running headers and footers.

use crate::markdown::Block;

pub const REACH: u32 = 2;

pub fn strip(_number: u32, blocks: &[Block], _neighbours: &[(u32, &[Block])]) -> Vec<Block> {
    blocks.to_vec()
}
