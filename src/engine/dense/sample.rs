//! Estimates from a few rows or squares of the array, each of which samples every piece.

use super::band::{Band, row_of};
use super::layout::Layout;
use crate::simd::count_ones;

/// The tiles engine wakes 24×24 cells for a change within 32×32.
const WINDOW: usize = 32;
const TILE_SIDE: usize = 24;
const COUNTED_ROWS: usize = 64;

pub(super) fn rough_population(layout: &Layout, bands: &[Band]) -> u128 {
    let rows = (0..layout.down.span).step_by(layout.down.span.div_ceil(COUNTED_ROWS));
    let sum: u128 = rows.clone().map(|row| u128::from(count_ones(row_of(bands, row)))).sum();
    sum * layout.down.span as u128 / rows.len() as u128
}

/// The tiles that cover the grid.
pub(super) fn tiles(layout: &Layout) -> f64 {
    [layout.down, layout.across].iter().map(|axis| axis.cells.div_ceil(TILE_SIDE) as f64).product()
}

/// Copies of up to four squares, each the size of a window.
pub(super) struct Squares(Vec<Vec<u64>>);

impl Squares {
    pub fn of(layout: &Layout, bands: &[Band]) -> Self {
        let Layout { down, across, words, .. } = *layout;
        let (height, width) = (down.span.min(WINDOW), across.span.min(WINDOW));
        let count = (down.span * across.span).div_ceil(32 * WINDOW * WINDOW).min(4);
        let square = |index: usize| {
            let [top, left] = [down.span - height, across.span - width].map(|room| room * index / count);
            let row = |row: usize| &row_of(bands, row)[left * words..][..width * words];
            (top..top + height).map(row).collect::<Vec<_>>().concat()
        };
        Self((0..count).map(square).collect())
    }

    /// About how many tiles would be awake, going by what differs from `other`.
    pub fn awake_tiles(&self, other: &Self, layout: &Layout) -> f64 {
        let Layout { down, across, words, .. } = *layout;
        let changed_pieces = |(before, after): (&Vec<u64>, &Vec<u64>)| {
            let mut differences = vec![0; words];
            for (before, after) in before.chunks_exact(words).zip(after.chunks_exact(words)) {
                differences.iter_mut().zip(before.iter().zip(after)).for_each(|(all, (a, b))| *all |= a ^ b);
            }
            count_ones(&differences)
        };
        let changed: u64 = self.0.iter().zip(&other.0).map(changed_pieces).sum();
        // A piece smaller than a window is less likely to show a change.
        let scale = [down, across].map(|axis| axis.cells.min(WINDOW) as f64 / axis.span.min(WINDOW) as f64);
        let share = changed as f64 / (64 * words * self.0.len()) as f64 * (scale[0] * scale[1]).sqrt();
        share.min(1.0) * tiles(layout)
    }
}
