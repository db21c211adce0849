//! A torus for an engine that knows only the plane.
//!
//! The torus is unrolled: cells within `n` of an edge are copied beyond the opposite one. After `n`
//! steps on the plane, the cells within the grid are right, and the rest are dropped.

use crate::geometry::Rect;
use crate::pattern::Blocks;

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
