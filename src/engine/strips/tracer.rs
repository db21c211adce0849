//! Finds the clusters of a field.

use super::field::WIDTH;
use super::{Field, Figure, Place};

/// Cells this far apart have a neighbour in common.
const NEAR: usize = 2;
/// The rows on each side of the first cell in which a cluster is looked for.
const REACH: usize = 48;
const INNER_COLUMNS: u64 = ((1 << (WIDTH - 2 * NEAR)) - 1) << NEAR;

/// Room for one figure at a time.
pub(crate) struct Tracer {
    rows: [u64; 2 * REACH],
    /// The rows that are not zero.
    used: std::ops::Range<usize>,
    corner: Place,
}

impl Tracer {
    pub fn new() -> Self {
        Self { rows: [0; 2 * REACH], used: 0..0, corner: [0; 2] }
    }

    /// The live cells that are linked to one by having neighbours in common, unless they reach far from it.
    pub fn cluster(&mut self, field: &Field, [row, col]: Place) -> Option<Figure<'_>> {
        self.rows[self.used.clone()].fill(0);
        let [top, left] = [row - REACH as i32, col - WIDTH as i32 / 2];
        let (window, rows) = (field.window(left), &mut self.rows);
        let (mut first, mut last, mut columns) = (REACH, REACH, 1 << (WIDTH / 2));
        rows[REACH] = columns;
        self.used = 0..2 * REACH;
        loop {
            let (mut index, mut news) = (first - NEAR, 0);
            while index <= last + NEAR {
                let around =
                    rows.get(index.checked_sub(NEAR)?..=index + NEAR)?.iter().fold(0, |all, row| all | row);
                let around = around | around << 1 | around >> 1;
                let found = window(top + index as i32) & (around | around << 1 | around >> 1);
                (news, columns) = (news | found ^ rows[index], columns | found);
                rows[index] = found;
                if found != 0 {
                    (first, last) = (first.min(index), last.max(index));
                }
                index += 1;
            }
            if columns & !INNER_COLUMNS != 0 {
                return None;
            } else if news == 0 {
                break;
            }
        }
        (self.used, self.corner) = (first..last + 1, [top, left]);
        Some(self.tightened(columns))
    }

    /// Those cells of the latest cluster that are alive in another field, if there are any.
    pub fn within(&mut self, field: &Field) -> Option<Figure<'_>> {
        let (window, mut columns) = (field.window(self.corner[1]), 0);
        for index in self.used.clone() {
            self.rows[index] &= window(self.corner[0] + index as i32);
            columns |= self.rows[index];
        }
        let is_used = |&index: &usize| self.rows[index] != 0;
        self.used = self.used.clone().find(is_used)?..self.used.clone().rfind(is_used)? + 1;
        Some(self.tightened(columns))
    }

    fn tightened(&mut self, columns: u64) -> Figure<'_> {
        let (rows, gap) = (&mut self.rows[self.used.clone()], columns.trailing_zeros());
        rows.iter_mut().for_each(|row| *row >>= gap);
        self.corner[1] += gap as i32;
        Figure { corner: [self.corner[0] + self.used.start as i32, self.corner[1]], rows }
    }
}
