//! The rectangle that PBM and boards picture, and its rows.

use crate::geometry::Rect;
use crate::pattern::{Pattern, check_sides};
use crate::{Grid, Result};

/// What is pictured: the grid, but along an infinite side only the bounding box.
pub(crate) fn frame(grid: Grid, bounds: impl FnOnce() -> Option<Rect>) -> Rect {
    grid.rect().unwrap_or_else(|| grid.filled(bounds().unwrap_or(Rect::at(0, 0, 1, 1))))
}

/// Visits at least the rows of `frame` that hold life, counted from its corner. It holds every live cell.
pub(super) fn for_each_row(
    pattern: &Pattern,
    frame: Rect,
    mut visit: impl FnMut(u64, &mut [u64]) -> Result<()>,
) -> Result<()> {
    check_sides(frame)?;
    let mut words = vec![0; (frame.cols() as usize).div_ceil(64)];
    let aligned =
        |rect: Rect| rect.left == frame.left && rect.top >= frame.top && rect.bottom <= frame.bottom;
    if let Some(rows) =
        pattern.as_rows().filter(|rows| aligned(rows.rect()) && rows.words_per_row() == words.len())
    {
        return (0..rows.height()).try_for_each(|index| {
            rows.read_row(index, &mut words);
            visit((rows.rect().top - frame.top) as u64 + index as u64, &mut words)
        });
    }
    let mut strips = pattern.strips().peekable();
    while let Some(row) = strips.peek().map(|strip| strip.row) {
        words.fill(0);
        while let Some(strip) = strips.next_if(|strip| strip.row == row) {
            // A strip's dead cells may start left of the frame.
            let dead = strip.bits.trailing_zeros();
            let col = (i128::from(strip.col) + i128::from(dead) - frame.left) as usize;
            let spread = u128::from(strip.bits >> dead) << (col % 64);
            words[col / 64] |= spread as u64;
            if let Some(next) = words.get_mut(col / 64 + 1) {
                *next |= (spread >> 64) as u64;
            }
        }
        visit((i128::from(row) - frame.top) as u64, &mut words)?;
    }
    Ok(())
}
