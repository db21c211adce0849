//! Small sets of cells.

use std::iter::from_fn;
use std::num::NonZero;
use std::ops::Range;

use crate::geometry::{Point, Rect};

/// A row and a column of a field.
pub(crate) type Place = [i32; 2];

/// The set bits' numbers.
#[inline(always)]
pub(super) fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    from_fn(move || {
        let bit = NonZero::new(mask)?.trailing_zeros();
        mask &= mask - 1;
        Some(bit as usize)
    })
}

/// The numbers of each run of set bits.
#[inline(always)]
pub(super) fn runs(mut mask: u64) -> impl Iterator<Item = Range<usize>> {
    from_fn(move || {
        let start = NonZero::new(mask)?.trailing_zeros();
        let carried = mask.wrapping_add(1 << start);
        mask &= carried;
        Some(start as usize..carried.trailing_zeros() as usize)
    })
}

/// A word for each row, with the left column in its lowest bit.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Figure<'a> {
    pub corner: Place,
    pub rows: &'a [u64],
}

impl Figure<'_> {
    pub const MAX_COLS: usize = 48;

    pub fn bounds(&self) -> Rect {
        let cols = 64 - self.rows.iter().fold(0, |all, row| all | row).leading_zeros();
        Rect::at(self.corner[0].into(), self.corner[1].into(), self.rows.len() as i128, cols.into())
    }

    /// As a word with 16 bits for each row, if it fits one.
    #[inline]
    pub fn packed(&self) -> Option<u64> {
        let row = |row: usize| self.rows.get(row).copied().unwrap_or(0);
        let fits = self.rows.len() <= 4 && (0..4).fold(0, |all, index| all | row(index)) >> 16 == 0;
        fits.then(|| (0..4).fold(0, |all, index| all | row(index) << (16 * index)))
    }

    /// In order, counted from its corner.
    pub fn cells(&self) -> Vec<Point> {
        let row_of = |(row, &cells): (i128, &u64)| bits(cells).map(move |col| [row, col as i128]);
        (0..).zip(self.rows).flat_map(row_of).collect()
    }
}
