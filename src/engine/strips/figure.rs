//! Small sets of cells.

use std::iter::successors;

use crate::geometry::{Point, Rect};

/// A row and a column of a field.
pub(crate) type Place = [i32; 2];

/// The set bits' numbers.
pub(super) fn bits(mask: u64) -> impl Iterator<Item = usize> {
    let rests = successors(Some(mask), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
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

    /// In order, counted from its corner.
    pub fn cells(&self) -> Vec<Point> {
        let row_of = |(row, &cells): (i128, &u64)| bits(cells).map(move |col| [row, col as i128]);
        (0..).zip(self.rows).flat_map(row_of).collect()
    }
}
