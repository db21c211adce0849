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
    /// The rows of the latest figure.
    used: std::ops::Range<usize>,
    /// Of all the rows.
    corner: Place,
}

impl Tracer {
    pub fn new() -> Self {
        Self { rows: [0; 2 * REACH], used: 0..0, corner: [0; 2] }
    }

    /// The live cells that are linked to one by having neighbours in common, unless they reach far from it.
    #[inline]
    pub fn cluster(&mut self, field: &Field, cell: Place) -> Option<Figure<'_>> {
        if self.small_cluster(field, cell).is_none() {
            self.flood(field, cell)?;
        }
        Some(self.figure())
    }

    /// The same in far less time, if they lie in the cell's row and the next three. Nearly all common objects do.
    #[inline]
    pub fn small_cluster(&mut self, field: &Field, [row, col]: Place) -> Option<Figure<'_>> {
        const ROW: usize = 16;
        const INNER: u128 = 0x3ffc_3ffc_3ffc_3ffc << (NEAR * ROW);
        let [top, left] = [row - NEAR as i32, col - ROW as i32 / 2];
        let (cells, mut found) = (field.patch([top, left]), 1 << (NEAR * ROW + ROW / 2));
        loop {
            let spread = |cells: u128, step: usize| cells | cells << step | cells >> step;
            let near = [1, 1, ROW, ROW].into_iter().fold(found, spread) & cells;
            if near & !INNER != 0 {
                return None;
            } else if std::mem::replace(&mut found, near) == near {
                break;
            }
        }
        let found = (found >> (NEAR * ROW)) as u64;
        let gap = ((found | found >> 16 | found >> 32 | found >> 48) as u16).trailing_zeros();
        (0..4).for_each(|row| self.rows[row] = found >> gap >> (row * ROW) & 0xffff);
        (self.used, self.corner) = (0..4 - found.leading_zeros() as usize / ROW, [row, left + gap as i32]);
        Some(self.figure())
    }

    fn flood(&mut self, field: &Field, [row, col]: Place) -> Option<()> {
        self.rows.fill(0);
        let [top, left] = [row - REACH as i32, col - WIDTH as i32 / 2];
        let (window, rows) = (field.window(left), &mut self.rows);
        let (mut first, mut last, mut columns) = (REACH, REACH, 1 << (WIDTH / 2));
        rows[REACH] = columns;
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
        self.tighten(columns);
        Some(())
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
        self.tighten(columns);
        Some(self.figure())
    }

    fn tighten(&mut self, columns: u64) {
        let gap = columns.trailing_zeros();
        self.rows[self.used.clone()].iter_mut().for_each(|row| *row >>= gap);
        self.corner[1] += gap as i32;
    }

    #[inline]
    fn figure(&self) -> Figure<'_> {
        Figure {
            corner: [self.corner[0] + self.used.start as i32, self.corner[1]],
            rows: &self.rows[self.used.clone()],
        }
    }
}
