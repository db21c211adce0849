//! A pattern as a stream of cells.

use std::fmt;
use std::iter::FusedIterator;

use super::{Pattern, Strip};

/// A row of so many takes a few megabytes.
const MAX_UNFOLDED_LEAVES: u64 = 1 << 16;

/// The iterator of [`Universe::cells`](crate::Universe::cells).
pub struct Cells<'a> {
    strips: std::iter::Fuse<Box<dyn Iterator<Item = Strip> + Send + 'a>>,
    strip: Strip,
}

impl Pattern {
    /// The live cells in reading order. They must lie within `i64`.
    pub fn cells(&self) -> Cells<'_> {
        let strips = match self {
            Self::Tree(tree) if tree.widest_row() > MAX_UNFOLDED_LEAVES => Box::new(tree.strips_on_demand()),
            _ => self.strips(),
        };
        Cells { strips: strips.fuse(), strip: Strip { row: 0, col: 0, bits: 0 } }
    }
}

impl Iterator for Cells<'_> {
    type Item = (i64, i64);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.strip.bits == 0 {
            self.strip = self.strips.next()?;
        }
        let col = self.strip.col + i64::from(self.strip.bits.trailing_zeros());
        self.strip.bits &= self.strip.bits - 1;
        Some((self.strip.row, col))
    }
}

impl FusedIterator for Cells<'_> {}

impl fmt::Debug for Cells<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cells").finish_non_exhaustive()
    }
}
