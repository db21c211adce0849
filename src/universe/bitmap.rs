//! Cells in and out of a [`Universe`] as rows of bits.

use crate::geometry::Rect;
use crate::pattern::{Bitmap, Pattern, clear_padding};
use crate::{Error, Grid, Options, Result, Universe};

impl Universe {
    /// Conway's Life at generation 0, with the first `rows` rows and `cols` columns taken from a bitmap.
    ///
    /// Each row is `cols.div_ceil(64)` words. Column `c` is bit `c % 64` of word `c / 64`, and bits
    /// beyond the last column are ignored.
    ///
    /// ```
    /// use lifewarp::{Grid, Universe};
    ///
    /// let glider = Universe::from_bitmap(Grid::INFINITE, (3, 3), &[0b010, 0b100, 0b111])?;
    /// assert!(glider.cells().eq([(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)]));
    /// # Ok::<(), lifewarp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `words` has the wrong length, a live cell lies outside the grid, or a copy needs more than
    /// half of the available memory.
    pub fn from_bitmap(grid: Grid, size: (u64, u64), words: &[u64]) -> Result<Self> {
        let mut bitmap = Bitmap::empty(covered((0, 0), size, words)?, &Options::new().ledger())?;
        bitmap.words_mut().copy_from_slice(words);
        clear_padding(bitmap.words_mut(), size.1 as usize);
        Self::from_pattern(grid, Pattern::Bitmap(bitmap))
    }

    /// Overwrites `words` with a window of `size` rows and columns whose top-left cell is `corner`, laid
    /// out as for [`Universe::from_bitmap`]. Cells outside the grid are dead, also beside a torus.
    ///
    /// A small window of a vast pattern is quick.
    ///
    /// ```
    /// use lifewarp::{Grid, Universe};
    ///
    /// let universe = Universe::new(Grid::INFINITE, [(-1, -1), (0, 1), (5, 5)])?;
    /// let mut words = [0; 2];
    /// universe.copy_to_bitmap((-1, -1), (2, 3), &mut words)?;
    /// assert_eq!(words, [0b001, 0b100]);
    /// # Ok::<(), lifewarp::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `words` has the wrong length.
    pub fn copy_to_bitmap(&self, corner: (i64, i64), size: (u64, u64), words: &mut [u64]) -> Result<()> {
        self.state.pattern.read_window(covered(corner, size, words)?, words);
        Ok(())
    }
}

/// The cells that `words` stand for.
fn covered((top, left): (i64, i64), (rows, cols): (u64, u64), words: &[u64]) -> Result<Rect> {
    let (expected, found) = (u128::from(rows) * u128::from(cols.div_ceil(64)), words.len());
    if expected != found as u128 {
        return Err(Error::input(format!("a {rows}x{cols} bitmap has {expected} words, found {found}")));
    }
    Ok(Rect::at(top.into(), left.into(), rows.into(), cols.into()))
}
