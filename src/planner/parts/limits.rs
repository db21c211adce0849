//! The grids on which parts can be tracked, and the room that they need.

use crate::engine::tiles::Tiles;
use crate::geometry::Rect;
use crate::motion::{self, MIN_GAP, ROUND};
use crate::{Error, Grid, Result, Rule};

/// A region's shortest stride. In a shorter one, a small region costs more to schedule than to step.
pub(crate) const MIN_STRIDE: i128 = 4 * ROUND as i128;
/// A narrower torus has no room for a meeting of two gliders and a round's margin.
const MIN_TORUS_SIDE: i128 = 32;

pub(crate) fn holds(grid: Grid, rule: &Rule) -> bool {
    let has_room = grid.as_torus().is_none_or(|torus| torus.shorter_side() >= MIN_TORUS_SIDE);
    motion::holds(grid, rule) && Tiles::holds(grid, rule) && has_room
}

/// Whether a box is clear of its own copies, if the grid is a torus.
pub(super) fn fits(grid: Grid, rect: Rect) -> bool {
    grid.seam_room(rect).is_none_or(|room| 2 * room >= MIN_GAP)
}

pub(super) fn fit(grid: Grid, rect: Rect) -> Result<()> {
    if fits(grid, rect) { Ok(()) } else { Err(too_wide()) }
}

pub(super) fn too_wide() -> Error {
    Error::unsupported("a part reaches around the torus")
}
