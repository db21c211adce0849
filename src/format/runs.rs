//! A pattern as runs of live cells within its bounding box, which is how RLE and plaintext write it.

use crate::Result;
use crate::geometry::Rect;
use crate::pattern::Pattern;

/// Live cells side by side, and the way to them from the end of the run before.
#[derive(Clone, Copy, Default)]
pub(super) struct Run {
    pub rows_down: u64,
    /// From the box's left edge if `rows_down` is not 0.
    pub dead: u64,
    pub alive: u64,
}

/// Visits the runs in reading order. `bounds` is the pattern's bounding box.
pub(super) fn for_each_run(
    pattern: &Pattern,
    bounds: Rect,
    mut visit: impl FnMut(Run) -> Result<()>,
) -> Result<()> {
    // Differences of `i64` coordinates fit `u64`, and wrapping arithmetic gets them right.
    let (mut row, mut end) = (bounds.top as u64, bounds.left as u64);
    let mut run = Run::default();
    for strip in pattern.strips() {
        let (mut bits, mut col) = (strip.bits, strip.col as u64);
        while bits != 0 {
            let gap = bits.trailing_zeros();
            let length = (bits >> gap).trailing_ones();
            col = col.wrapping_add(gap.into());
            let rows_down = (strip.row as u64).wrapping_sub(row);
            let dead = col.wrapping_sub(if rows_down > 0 { bounds.left as u64 } else { end });
            if rows_down > 0 || dead > 0 {
                if run.alive > 0 {
                    visit(run)?;
                }
                run = Run { rows_down, dead, alive: 0 };
            }
            run.alive += u64::from(length);
            col = col.wrapping_add(length.into());
            (row, end, bits) = (strip.row as u64, col, bits.unbounded_shr(gap + length));
        }
    }
    visit(run)
}
