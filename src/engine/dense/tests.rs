//! Layouts that the cost model would choose only for grids too large for the naive engine.

use fastrand::Rng;

use super::*;
use crate::engine::testing::{Bench, after, finite_grid, pattern_of, soup};
use crate::pattern::Soup;
use crate::simd::Platform;

fn random_layout(rng: &mut Rng, (rows, cols): (u64, u64), words: usize) -> Layout {
    let pieces_across = 1 << rng.u32(0..=(64 * words).ilog2());
    let layout = Layout::new(rows as usize, cols as usize, words, pieces_across, rng.usize(1..=12));
    layout.cut(rng.usize(1..=6))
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

/// Pieces that are several panes and strips wide, in calls whose lengths leave the cells at every drift.
#[test]
fn wide_layouts_agree_with_narrow_ones() {
    for (seed, platform) in (0..24).zip(Platform::all().into_iter().cycle()) {
        let (rng, words) = (&mut Rng::with_seed(seed), platform.words());
        let size = (64 * words as u64 * rng.u64(2..8) - rng.u64(..9), rng.u64(1400..1900) / words as u64);
        let grid = finite_grid(rng, size);
        let bench = Bench::new(grid, Rule::LIFE, platform, 2);
        let start = Pattern::Soup(Soup::new(size.0, size.1, 0.4, seed).unwrap());
        let [mut wide, mut narrow] =
            [(1, [2, 6, 16, 24][seed as usize / 6]), (64 * words, 1)].map(|(pieces, depth)| {
                let layout =
                    Layout::new(size.0 as usize, size.1 as usize, words, pieces, depth).cut(rng.usize(1..3));
                Dense::with_layout(grid.rect().unwrap(), layout, &start, bench.context()).unwrap()
            });
        for steps in [rng.u128(1..24), rng.u128(1..24), 50] {
            assert_eq!(after(&mut wide, steps), after(&mut narrow, steps), "seed {seed}");
        }
    }
}

#[test]
fn a_grid_that_is_given_up_needs_no_room_for_a_copy() {
    let (rows, cols) = (9001, 16_411);
    let bench = Bench::new(Grid::torus(rows, cols).unwrap(), Rule::LIFE, Platform::best(), 3);
    let start = Pattern::Soup(Soup::new(rows, cols, 0.5, 1).unwrap());
    let mut dense = Dense::new(&start, bench.context()).unwrap();
    dense.advance(30, Budget::UNLIMITED).unwrap();
    let Ok(Pattern::Bitmap(copy)) = dense.pattern() else { panic!("no bitmap") };
    let spare = u128::from(bench.memory.unclaimed()) - Bitmap::bytes_for(dense.area()) / 8;
    let _rest = cfg!(unix).then(|| bench.memory.claim("the rest", spare).unwrap());
    let Ok(Pattern::Bitmap(last)) = dense.last_pattern() else { panic!("no bitmap") };
    assert!(copy.words() == last.words());
}

#[test]
fn a_large_layout_takes_little_more_than_a_bit_a_cell() {
    for (words, threads) in
        [2, 4, 8].into_iter().flat_map(|words| [1, 2, 16, 96].map(|threads| (words, threads)))
    {
        let layout = Layout::choose([65_536; 2], words, threads, 1.0, u128::MAX);
        assert!(layout.bytes() < (1 << 29) / 100 * 112 && layout.bands >= threads / 2, "{layout:?}");
    }
}
