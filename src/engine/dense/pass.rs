//! Takes one band through all the generations of a pass, in place.
//!
//! The band is covered by *panes* that fit the first-level cache, and each goes through every generation
//! before the next starts. A generation reads two rows and columns beyond what it writes, so the pane slides
//! back by two each time, onto vectors that earlier panes have made ready. No vector is computed twice.

use std::ops::Range;

use super::edges::Wall;
use crate::simd::sweep::Sheet;
use crate::simd::{Circuit, Kernel, Vector};

/// With the two rows and columns that are only read, a pane takes 26 KiB.
const PANE_ROWS: usize = 10;
const PANE_WORDS: usize = 256;
/// Panes go down one strip of this width after another, so that the rows above are still in the second-level cache.
const PANES_PER_STRIP: usize = 6;

pub(super) struct Pass<'a> {
    /// From the corner of a margin that is `generations` wide.
    pub words: &'a mut [u64],
    pub stride: usize,
    /// Of the band without its margin, down and then across.
    pub size: [usize; 2],
    pub walls: [&'a [Wall]; 2],
    pub generations: usize,
    /// Whether the cells drift down and right.
    pub goes_back: bool,
}

impl Kernel for Pass<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector, C: Circuit>(self, circuit: &C) {
        if self.goes_back { self.cover::<V, C, true>(circuit) } else { self.cover::<V, C, false>(circuit) }
    }
}

impl Pass<'_> {
    #[inline(always)]
    fn cover<V: Vector, C: Circuit, const BACK: bool>(self, circuit: &C) {
        let Self { size, walls, generations, .. } = self;
        // What the first generation writes.
        let [height, width] = size.map(|side| side + 2 * generations - 2);
        let mut sheet = Sheet::<BACK>::new::<V>(self.words, self.stride, height + 2, width + 2);
        let pane_width = width.div_ceil(width.div_ceil(PANE_WORDS / V::WORDS)).next_multiple_of(8);
        for strip in (0..width).step_by(PANES_PER_STRIP * pane_width) {
            for top in (0..height).step_by(PANE_ROWS) {
                for left in (strip..width).step_by(pane_width).take(PANES_PER_STRIP) {
                    let (mut rows, mut columns) =
                        (top..height.min(top + PANE_ROWS), left..width.min(left + pane_width));
                    // The reach is how far a generation's results go beyond the band.
                    for reach in (0..generations).rev() {
                        sheet.step::<V, C>(circuit, rows.clone(), columns.clone());
                        for wall in walls[0] {
                            if let Some(row) = crossing::<BACK>(wall, size[0], reach, &rows) {
                                sheet.keep(V::load(&wall.keep), row, columns.clone());
                            }
                        }
                        for wall in walls[1] {
                            if let Some(column) = crossing::<BACK>(wall, size[1], reach, &columns) {
                                sheet.keep(V::load(&wall.keep), rows.clone(), column);
                            }
                        }
                        (rows, columns) = (slid(rows), slid(columns));
                        if rows.is_empty() || columns.is_empty() {
                            break;
                        }
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn slid(lines: Range<usize>) -> Range<usize> {
    lines.start.saturating_sub(2)..lines.end.saturating_sub(2)
}

/// The wall's line of the sheet, if that is one of `lines`.
#[inline(always)]
fn crossing<const BACK: bool>(
    wall: &Wall,
    side: usize,
    reach: usize,
    lines: &Range<usize>,
) -> Option<Range<usize>> {
    let line = reach.wrapping_add_signed(if BACK { side as isize - 1 - wall.line } else { wall.line });
    lines.contains(&line).then(|| line..line + 1)
}
