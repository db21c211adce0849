//! Where the cells lie in the card's buffers.
//!
//! A row is stored as whole *groups* of 128 columns. A group is one or two *units* of `W` 32-bit words, and
//! word `j` of a unit holds its columns `j`, `j + W`, `j + 2W` and so on. A cell's neighbours are then the
//! same bit of the words beside it, and only the two ends of a unit need a shift. With `W` = 1 that is the
//! host's order.
//!
//! A stored row wraps round, which joins a torus of whole groups for nothing. Any other torus has *ghost*
//! columns after its own: first copies of its first columns, and at the very end copies of its last.
//! On a walled grid the columns after its own are dead.
//!
//! A grid too large for one buffer is cut into *bands* of rows. Each has ghost rows above and below, which are
//! copied from its neighbours after every pass. A lone band has none: its rows wrap round.

use std::ops::Range;

use crate::text::size_text;
use crate::{Error, ErrorKind, Result};

/// The most generations in a pass, and so the most ghost rows or columns that one needs.
pub(super) const MAX_DEPTH: u32 = 16;
pub(super) const GROUP_BYTES: u64 = 16;
/// One dispatch steps one band. This many bytes keep the slowest cards well within a desktop's watchdog.
const USUAL_BAND_BYTES: u64 = 256 << 20;
/// A band of very long rows has this many even so, lest the ghost rows outnumber its own.
const USUAL_LEAST_ROWS: u64 = 256;
/// Keeps the shaders' arithmetic within 32 bits.
const MAX_BAND_BYTES: u64 = 2 << 30;

#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub rows: u64,
    pub cols: u64,
    pub wraps: bool,
    /// In a stored row.
    pub groups: u32,
    /// The ghost rows on each side of a band. No band has fewer rows of its own.
    pub ghost: u32,
    pub bands: u64,
}

impl Layout {
    /// For a grid that is not empty, in buffers of at most `binding` bytes.
    pub fn new((rows, cols): (u64, u64), wraps: bool, binding: u64) -> Result<Self> {
        let ghost_columns = if wraps && cols % 128 != 0 { 2 * MAX_DEPTH } else { 0 };
        let groups = (cols + u64::from(ghost_columns)).div_ceil(128);
        let (row_bytes, binding) = (groups * GROUP_BYTES, binding.min(MAX_BAND_BYTES));
        let capacity = (USUAL_BAND_BYTES / row_bytes).max(USUAL_LEAST_ROWS).min(binding / row_bytes);
        if capacity < rows.min(3) {
            let needed = size_text(u128::from(rows.min(3)) * u128::from(row_bytes));
            let binding = size_text(binding.into());
            let message =
                format!("rows of {cols} cells need a buffer of {needed}, and the card's hold {binding}");
            return Err(Error::new(ErrorKind::Memory, message));
        }
        let ghost = if rows <= capacity { 0 } else { (capacity / 4).clamp(1, MAX_DEPTH.into()) };
        let bands = rows.div_ceil(capacity - 2 * ghost);
        Ok(Self { rows, cols, wraps, groups: groups as u32, ghost: ghost as u32, bands })
    }

    pub fn row_bytes(self) -> u64 {
        u64::from(self.groups) * GROUP_BYTES
    }

    /// Of both copies of every band.
    pub fn bytes(self) -> u128 {
        let stored_rows = u128::from(self.rows) + u128::from(self.bands) * u128::from(2 * self.ghost);
        2 * stored_rows * u128::from(self.row_bytes())
    }

    /// The grid's rows that are a band's own.
    pub fn band(self, index: u64) -> Range<u64> {
        let top = |index: u64| (u128::from(self.rows) * u128::from(index) / u128::from(self.bands)) as u64;
        top(index)..top(index + 1)
    }

    /// The most rows that a band has of its own.
    pub fn band_rows(self) -> u32 {
        self.rows.div_ceil(self.bands) as u32
    }

    pub fn has_ghost_columns(self) -> bool {
        self.wraps && !self.cols.is_multiple_of(128)
    }

    pub fn most_depth(self) -> u32 {
        if self.bands == 1 { MAX_DEPTH } else { self.ghost }
    }

    /// The lanes that one strip of rows takes, with units of `words`.
    pub fn positions(self, words: u32) -> u64 {
        u64::from(self.groups * (4 / words)) + 2
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bands_fit_their_buffers_and_can_fill_their_neighbours_ghosts() {
        for (rows, capacity) in (1..200).flat_map(|rows| (3..80).map(move |capacity| (rows, capacity))) {
            let layout = Layout::new((rows, 200), false, 32 * capacity).unwrap();
            let (ghost, mut next) = (u64::from(layout.ghost), 0);
            for band in (0..layout.bands).map(|index| layout.band(index)) {
                assert_eq!(std::mem::replace(&mut next, band.end), band.start);
                assert!((ghost..=capacity - 2 * ghost).contains(&(band.end - band.start)), "{layout:?}");
            }
            assert_eq!((next, layout.bands > 1), (rows, rows > capacity));
        }
    }

    #[test]
    fn a_row_too_long_for_any_buffer_is_refused_with_its_size() {
        let error = Layout::new((1, 1 << 33), false, 128 << 20).unwrap_err();
        assert_eq!(
            error.to_string(),
            "rows of 8589934592 cells need a buffer of 1G, and the card's hold 128M"
        );
        let most = i64::MAX as u64;
        assert!(Layout::new((most, most), true, u64::MAX).is_err());
        assert!(Layout::new((most, 1), true, u64::MAX).unwrap().bytes() > u128::from(u64::MAX));
    }
}
