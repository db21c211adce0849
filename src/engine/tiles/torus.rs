//! A torus for an engine that knows only the plane.
//!
//! The torus is unrolled: cells within `n` of an edge are copied beyond the opposite one. After `n`
//! steps on the plane, the cells within the grid are right, and the rest are dropped.

use crate::Result;
use crate::pattern::{Block, Blocks};
use crate::rect::Rect;

/// Holds periods 1 to 4, 6 and 8, so that common ash is seen to repeat.
const EPOCH_UNIT: u128 = 24;

/// Balances the cost of the copies against that of starting another epoch.
pub(super) fn longest_epoch(blocks: &Blocks, torus: Rect) -> u128 {
    let clearance = blocks.bounds().map_or(i128::MAX, |bounds| {
        bounds.top.min(bounds.left).min(torus.bottom - bounds.bottom).min(torus.right - bounds.right)
    });
    let steps = clearance.max(torus.rows().min(torus.cols()) / 16) as u128;
    (steps / EPOCH_UNIT).max(1) * EPOCH_UNIT
}

/// Adds to `list` the copies that lie within `margin` of the grid.
pub(super) fn push_wrapped(blocks: &Blocks, torus: Rect, margin: u128, list: &mut Vec<Block>) -> Result<()> {
    // Only an empty pattern has an epoch longer than the grid's side.
    let unrolled = torus.grown(margin.min(1 << 63) as i128);
    let laps = |from: i128, to: i128, start: i128, end: i128, side: i128| {
        (start - to).div_euclid(side) + 1..=(end - from - 1).div_euclid(side)
    };
    for block in blocks.iter() {
        let cells = block.bounds();
        for down in laps(cells.top, cells.bottom, unrolled.top, unrolled.bottom, torus.rows()) {
            for right in laps(cells.left, cells.right, unrolled.left, unrolled.right, torus.cols()) {
                if (down, right) != (0, 0) {
                    let copy = block.rect().moved(down * torus.rows(), right * torus.cols());
                    Block::push_unaligned(list, copy.top, copy.left, block.bits)?;
                }
            }
        }
    }
    Ok(())
}
