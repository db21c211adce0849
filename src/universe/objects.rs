//! Finds a universe's objects one after another, however far apart they are.

use std::collections::HashSet;

use crate::{BoundingBox, Result, Universe};

/// Cells belong to one object if they are in squares of this side that touch.
const SIDE: i64 = 16;
/// A viewer must go on answering keys.
const MAX_CELLS: usize = 1 << 20;

/// The first cell of the object that follows this cell in reading order, unless the search gives up.
///
/// # Errors
/// As [`Universe::cropped`].
pub fn object_after(universe: &Universe, cell: (i64, i64)) -> Result<Option<(i64, i64)>> {
    let top = cell.0.saturating_sub(2 * SIDE);
    let rest = universe.cropped(BoundingBox::new((top, i64::MIN), (i64::MAX, i64::MAX)))?;
    let mut seen = HashSet::new();
    Ok(rest.cells().take(MAX_CELLS).find(|&own| {
        let (row, col) = (own.0.div_euclid(SIDE), own.1.div_euclid(SIDE));
        let near =
            [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1)].map(|(down, right)| (row + down, col + right));
        seen.insert((row, col)) && own > cell && !near.iter().any(|square| seen.contains(square))
    }))
}
