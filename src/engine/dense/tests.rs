//! Layouts that the cost model would choose only for grids too large for the naive engine.

use fastrand::Rng;

use super::*;
use crate::engine::testing::{Bench, after, finite_grid, pattern_of, soup};
use crate::simd::Platform;
use crate::{Grid, Rule};

fn random_layout(rng: &mut Rng, (rows, cols): (u64, u64), words: usize) -> Layout {
    let pieces_across = 1 << rng.u32(0..=(64 * words).ilog2());
    let layout = Layout::new(rows as usize, cols as usize, words, pieces_across, rng.usize(1..=12));
    Layout { shared: true, ..layout.cut(rng.usize(1..=6), rng.usize(1..=6)) }
}

#[test]
fn every_layout_agrees_with_naive() {
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let size =
            [(130, 130), (12, 1500), (1500, 12), (3, 3)].map(|(r, c)| (rng.u64(1..=r), rng.u64(1..=c)));
        let size = rng.choice(size).unwrap();
        let grid = finite_grid(rng, size);
        let bench = Bench::random(rng, grid);
        let layout = random_layout(rng, size, bench.context().logic.platform().words());
        let cells = soup(rng, (0, 0), size);
        let mut dense =
            Dense::with_layout(grid.rect().unwrap(), layout, &pattern_of(&cells), bench.context()).unwrap();
        let (first, second) = (rng.u128(0..=2 * layout.depth as u128 + 1), rng.u128(1..=14));
        let midway = after(&mut dense, first);
        assert_eq!(midway, bench.expected(&cells, first), "seed {seed}: {layout:?}");
        if !grid.has_seams() {
            assert_eq!(dense.bounds(), pattern_of(&midway).bounds(), "seed {seed}: {layout:?}");
        }
        assert_eq!(after(&mut dense, second), bench.expected(&midway, second), "seed {seed}: {layout:?}");
    }
}

#[test]
fn quiet_blocks_wake_when_life_reaches_them() {
    let mut skipped = 0;
    for seed in 0..24 {
        let rng = &mut Rng::with_seed(seed);
        let size = (rng.u64(700..900), rng.u64(700..900));
        let grid = Grid::walled(size.0, size.1).unwrap();
        let bench = Bench::new(grid, Rule::LIFE, rng.choice(Platform::all()).unwrap(), 2);
        let words = bench.context().logic.platform().words();
        let layout = Layout::new(size.0 as usize, size.1 as usize, words, 16, rng.usize(1..=4)).cut(8, 8);
        let (top, left) = (rng.i64(0..690), rng.i64(0..690));
        let mut cells = vec![
            (top, left + 1),
            (top + 1, left + 2),
            (top + 2, left),
            (top + 2, left + 1),
            (top + 2, left + 2),
        ];
        cells.extend(soup(rng, (0, 0), (5, 5)));
        let mut dense =
            Dense::with_layout(grid.rect().unwrap(), layout, &pattern_of(&cells), bench.context()).unwrap();
        dense.advance(240, Budget::UNLIMITED).unwrap();
        skipped += (0..layout.down.blocks).filter(|&band| !dense.is_due(band, 0)).count();
        assert_eq!(after(&mut dense, 301), bench.expected(&cells, 541), "seed {seed}: {layout:?}");
    }
    assert!(skipped > 0);
}
