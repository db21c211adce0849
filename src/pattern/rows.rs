//! Cells by rows, as the forms of a pattern give them out.

use crate::geometry::Rect;
use crate::{Error, ErrorKind, Result};

/// Rows of bits count their rows and columns in `isize`. On a 32-bit machine a longer side may still fit the memory.
pub(crate) fn check_sides(rect: Rect) -> Result<()> {
    let side = rect.rows().max(rect.cols());
    isize::try_from(side).map(drop).map_err(|_| {
        let most = isize::BITS - 1;
        Error::new(ErrorKind::Limit, format!("a side of a bitmap is at most 2^{most}-1, found {side}"))
    })
}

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

    /// Writes some of the row `index` places below the rectangle's top, from its word `first` on. Bit 0 of word 0
    /// is its left column, and `words` must not pass the row's end.
    fn read_part(&self, index: usize, first: usize, words: &mut [u64]);

    /// `words` has just enough words.
    fn read_row(&self, index: usize, words: &mut [u64]) {
        self.read_part(index, 0, words);
    }

    /// Visits a row in parts of a bounded size, each with the index of its first word. A soup's row may be longer
    /// than the memory limit. `words` is only scratch space.
    fn for_each_part(&self, index: usize, words: &mut Vec<u64>, visit: &mut dyn FnMut(usize, &[u64])) {
        for (first, len) in parts_of_row(self.words_per_row()) {
            words.resize(len, 0);
            self.read_part(index, first, words);
            visit(first, words);
        }
    }

    fn words_per_row(&self) -> usize {
        (self.rect().cols() as usize).div_ceil(64)
    }

    fn height(&self) -> usize {
        self.rect().rows() as usize
    }
}

/// The most words of a row that are read at once.
pub(super) const WORDS_PER_PART: usize = 1 << 12;

/// The first word and the length of each part of a row.
pub(super) fn parts_of_row(words: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..words).step_by(WORDS_PER_PART).map(move |first| (first, WORDS_PER_PART.min(words - first)))
}
