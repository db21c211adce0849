//! Cells by rows, as the forms of a pattern give them out.

use crate::geometry::Rect;

/// Up to 64 cells of one row: bit `i` is column `col + i`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Strip {
    pub row: i64,
    pub col: i64,
    pub bits: u64,
}

impl Strip {
    /// `None` if no bit is set. Live cells must lie within `i64`, though `col` itself need not.
    #[inline]
    pub(super) fn of_live(row: i128, col: i128, bits: u64) -> Option<Self> {
        let skip = bits.trailing_zeros();
        (bits != 0).then(|| Self {
            row: row as i64,
            col: (col + i128::from(skip)) as i64,
            bits: bits >> skip,
        })
    }
}

/// Cells that can be read a row at a time.
pub(crate) trait Rows: Sync {
    /// A rectangle that holds every live cell.
    fn rect(&self) -> Rect;

    /// Writes the row `index` places below the rectangle's top. Bit 0 of word 0 is its left column,
    /// and `words` has just enough words.
    fn read_row(&self, index: usize, words: &mut [u64]);

    fn words_per_row(&self) -> usize {
        (self.rect().cols() as usize).div_ceil(64)
    }

    fn height(&self) -> usize {
        self.rect().rows() as usize
    }
}
